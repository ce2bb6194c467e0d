import type { VNode } from "preact";
import { Field, submitting } from "../ui/controls.js";
import { Failure } from "../ui/states.js";
import { Brand } from "./sidebar.js";

export function SignIn({ isRefused, signIn }: { isRefused: boolean; signIn(key: string): void }): VNode {
  return (
    <main class="gate">
      <form class="card stack" onSubmit={submitting((field) => signIn(field("key")))}>
        <Brand />
        <h1>Sign in</h1>
        <Field label="API key" name="key" type="password" placeholder="mb_…" required takesFocus />
        {isRefused && <Failure error="That key is unknown or revoked. Copy it again, or make a new one." />}
        <button type="submit" class="primary">
          Sign in
        </button>
        <p class="muted">The key is kept until this tab closes. Whoever runs the server can make one:</p>
        <pre>minutebook keys create --role auditor --all-spaces</pre>
      </form>
    </main>
  );
}
