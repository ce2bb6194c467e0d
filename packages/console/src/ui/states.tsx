// Empty, loading and failed: each says what to do next.
import type { Role } from "@minutebook/core";
import type { ComponentChildren, VNode } from "preact";
import { isOutage, type Loading } from "../state/load.js";
import { Icon, type IconName } from "./icon.js";

export function Empty(props: { icon?: IconName; title: string; children?: ComponentChildren }): VNode {
  return (
    <div class="empty">
      {props.icon && <Icon name={props.icon} />}
      <h2>{props.title}</h2>
      {props.children}
    </div>
  );
}

export function Waiting({ children = "Loading…" }: { children?: ComponentChildren }): VNode {
  return (
    <p class="waiting" role="status">
      {children}
    </p>
  );
}

/** Nothing, if there is no error. */
export function Failure({ error, retry }: { error: unknown; retry?(): void }): VNode | null {
  if (error === undefined) return null;
  return (
    <div class={retry && isOutage(error) ? "notice bad outage" : "notice bad"} role="alert">
      <span class="text">{error instanceof Error ? error.message : String(error)}</span>
      {retry && (
        <button type="button" onClick={retry}>
          Try again
        </button>
      )}
    </div>
  );
}

export function NeedsRole({ needed, to }: { needed: Role; to: string }): VNode {
  return (
    <p class="muted">
      <Icon name="lock" /> To {to}, sign in with a key that has the role {needed}.
    </p>
  );
}

export function Loaded<T>({ from, children }: { from: Loading<T>; children(value: T): ComponentChildren }): VNode {
  return (
    <>
      <Failure error={from.error} retry={from.reload} />
      {from.value === undefined ? from.error === undefined && <Waiting /> : children(from.value)}
    </>
  );
}
