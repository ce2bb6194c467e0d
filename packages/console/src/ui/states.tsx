// Empty, waiting and failed: each says what to do next.
import { hasCode, type Role } from "@minutebook/core";
import type { ComponentChildren, VNode } from "preact";
import { useEffect } from "preact/hooks";
import { useUnfinished } from "../state/load.js";
import { useSession } from "../state/scene.js";
import { Icon, type IconName } from "./icon.js";

export function Empty(props: { icon?: IconName; title: string; children: ComponentChildren }): VNode {
  return (
    <div class="empty">
      {props.icon && <Icon name={props.icon} />}
      <h2>{props.title}</h2>
      {props.children}
    </div>
  );
}

/** Nothing, if there is no error. */
export function Failure({ error, retry }: { error: unknown; retry?(): void }): VNode | null {
  if (error === undefined) return null;
  return (
    <div class="notice bad" role="alert">
      <span class="text">
        {error instanceof Error ? error.message : String(error)}
        {retry && hasCode(error, "unavailable") && " What is shown may be out of date. This page keeps trying."}
      </span>
      {retry && (
        <button type="button" onClick={retry}>
          Try again
        </button>
      )}
    </div>
  );
}

/** The one place where the page says that a read is slow, or has failed. */
export function ReadStatus(): VNode {
  const reads = useUnfinished();
  const { signOut } = useSession();
  const failed = reads.filter(({ error }) => error !== undefined);
  // The key is revoked, or the server has got its first.
  const isRefused = failed.some(({ error }) => ((error as Error).cause as Response | undefined)?.status === 401);
  useEffect(() => {
    if (isRefused) signOut();
  }, [isRefused]);
  return (
    <div class="read-status">
      {reads.length > failed.length && <progress aria-label="Loading" />}
      <Failure error={failed[0]?.error} retry={() => failed.map((read) => read.reload())} />
    </div>
  );
}

/** Its children, for a key that has the role. */
export function Needs(props: { needed: Role; to: string; children: ComponentChildren }): ComponentChildren {
  if (useSession().may(props.needed)) return props.children;
  return (
    <p class="muted">
      <Icon name="lock" /> To {props.to}, sign in with a key that has the role {props.needed}.
    </p>
  );
}
