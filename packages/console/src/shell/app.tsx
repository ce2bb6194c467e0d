// Signing in, and then the workspace.
import { connect, MinutebookError } from "@minutebook/client";
import type { Role } from "@minutebook/core";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useLoad } from "../state/load.js";
import { savedKey } from "../state/saved.js";
import { SessionContext } from "../state/scene.js";
import { Button } from "../ui/buttons.js";
import { Field, submitting } from "../ui/fields.js";
import { Failure } from "../ui/states.js";
import { Brand } from "./sidebar.js";
import { Workspace } from "./workspace.js";

const READ_MS = 20_000;
const PROBE_MS = 4000;

export function App(): VNode {
  const [key, setKey] = useState(savedKey.get);
  const { value, error, isBusy, reload } = useLoad(async () => {
    // Relative to the page, so that a proxy may put the server under any path.
    const server = { url: new URL(".", location.href).href, key: key || undefined, retries: 0 };
    const [book, probe] = [connect({ ...server, timeoutMs: READ_MS }), connect({ ...server, timeoutMs: PROBE_MS })];
    const grant = await book.access();
    savedKey.set(key);
    const may = (role: Role): boolean => grant.role === role || grant.role === "admin";
    return { book, probe, grant, may, signOut, key };
  }, [key]);
  function signOut(): void {
    savedKey.set("");
    setKey("");
    reload();
  }

  if (value?.key === key) {
    return (
      <SessionContext.Provider value={value}>
        <Workspace />
      </SessionContext.Provider>
    );
  }
  const needsKey = error instanceof MinutebookError && (error.code === "forbidden" || error.field === "key");
  return (
    <main class="gate">
      {needsKey ? (
        <SignIn isRefused={key !== "" && !isBusy} signIn={setKey} />
      ) : (
        <Failure error={error} retry={reload} />
      )}
    </main>
  );
}

function SignIn({ isRefused, signIn }: { isRefused: boolean; signIn(key: string): void }): VNode {
  return (
    <form class="card stack" onSubmit={submitting((field) => signIn(field("key")))}>
      <Brand />
      <h1>Sign in</h1>
      <Field label="API key" name="key" type="password" placeholder="mb_…" required takesFocus />
      {isRefused && <Failure error="That key is unknown or revoked. Copy it again, or make a new one." />}
      <Button type="submit" class="primary" label="Sign in" />
      <p class="muted">The key is kept until this tab closes. Whoever runs the server can make one:</p>
      <pre>minutebook keys create --role auditor --all-spaces</pre>
    </form>
  );
}
