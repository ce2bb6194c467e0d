import { count, EVERYONE, type Grant, viewersOf } from "@minutebook/core";
import type { Book, Space } from "@minutebook/engine";

/** An audience that holds no person, so that only those with the whole view see what is written for it. */
const WHOLE_VIEW = ["minutebook:operator"];

/** Where a model works: one space, as one grant opens it. */
export interface AgentAccess {
  space: Space;
  grant: Grant;
  /** Whom it writes for. Undefined when it reads only what is public, and so may write for everyone. */
  listeners: string[] | undefined;
  /** For a model with no identity, what it is not shown and how to change that. Empty if there is nothing to say. */
  notice(): Promise<string>;
}

/**
 * A model can be talked into repeating whatever it reads. So it gets the whole view only when someone says so, and it
 * writes only for those whom it reads for.
 */
export function agentAccess(book: Book, name: string, given: Grant, seesAll: boolean, remedy: string): AgentAccess {
  const { participant } = given;
  const isNobody = participant === undefined && given.audience === undefined && !seesAll;
  const audience = isNobody ? EVERYONE : (given.audience ?? (participant === undefined ? undefined : [participant]));
  const granted = book.withGrant({ ...given, audience });
  return {
    space: granted.space(name),
    grant: granted.grant,
    listeners: audience === EVERYONE ? undefined : (viewersOf({ viewer: participant, audience }) ?? WHOLE_VIEW),
    async notice() {
      const hidden = isNobody ? await granted.hiddenMessages(name) : 0;
      if (hidden === 0) return "";
      return `${count(hidden, "private message is", "private messages are")} hidden, since no viewer is named. ${remedy}.`;
    },
  };
}
