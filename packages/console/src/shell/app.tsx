import { connect, MinutebookError } from "@minutebook/client";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { useLoad } from "../state/load.js";
import { savedKey, saveKey } from "../state/saved.js";
import { Failure, Waiting } from "../ui/states.js";
import { SignIn } from "./sign-in.js";
import { Workspace } from "./workspace.js";

const READ_MS = 20_000;
const PROBE_MS = 4000;

export function App(): VNode {
  const [key, setKey] = useState(savedKey);
  const access = useLoad(async () => {
    // Relative to the page, so that a proxy may put the server under any path.
    const server = { url: new URL(".", location.href).href, key, retries: 0 };
    const [book, probe] = [connect({ ...server, timeoutMs: READ_MS }), connect({ ...server, timeoutMs: PROBE_MS })];
    const grant = await book.access();
    saveKey(key);
    return { book, probe, grant, key };
  }, [key]);
  const signOut = (): void => {
    saveKey(undefined);
    if (key === undefined) access.reload();
    else setKey(undefined);
  };

  const { value, error } = access;
  if (value && value.key === key) return <Workspace session={{ ...value, signOut }} />;
  if (error instanceof MinutebookError && (error.code === "forbidden" || error.field === "key")) {
    return <SignIn isRefused={key !== undefined && !access.isBusy} signIn={setKey} />;
  }
  return <main class="gate">{error ? <Failure error={error} retry={access.reload} /> : <Waiting />}</main>;
}
