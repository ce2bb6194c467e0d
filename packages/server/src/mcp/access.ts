import { EVERYONE, type Grant } from "@minutebook/core";
import type { Book, Space } from "@minutebook/engine";

/** Where a model works: one space, as one grant opens it. */
export interface AgentAccess {
  space: Space;
  grant: Grant;
  /** For a model with no identity, what it is not shown and how to change that. Empty if there is nothing to say. */
  notice(): Promise<string>;
}

/** A model can be talked into repeating whatever it reads, so it gets the whole view only when someone says so. */
export function agentAccess(book: Book, name: string, given: Grant, seesAll: boolean, remedy: string): AgentAccess {
  const isNobody = given.participant === undefined && given.audience === undefined && !seesAll;
  const guest = book.guest(isNobody ? { ...given, audience: EVERYONE } : given);
  return {
    space: guest.space(name),
    grant: guest.grant,
    async notice() {
      const hidden = isNobody ? await guest.hiddenMessages(name) : 0;
      if (hidden === 0) return "";
      return `${hidden} private ${hidden === 1 ? "message is" : "messages are"} hidden, since no viewer is named. ${remedy}.`;
    },
  };
}
