import { foldName, GROUP, type Participant } from "@minutebook/core";
import type { ActionTarget, Content, RepeatAction, ValidAction } from "../actions.js";
import type { WriterWindow } from "../contract.js";

export type LlmAction = ValidAction | RepeatAction;

/** What the format needs of a window. */
export type LlmWindow = Pick<WriterWindow, "messages" | "earlier" | "roster" | "records"> & {
  /** What the earlier parts of a window that was split have come to. They are shown as records. */
  pending?: readonly LlmAction[];
};

/** `target` is how an UPDATE names it. */
export type ShownRecord = Content & { supports: string[]; label: string; target: ActionTarget };

/** The short names by which a model cites. Real ids are long, and a caller may choose ones that mislead. */
export class Labels {
  /** Message ids by label. */
  readonly messages: Map<string, string>;
  readonly records: ShownRecord[];
  readonly #roster: readonly Participant[];

  constructor({ messages, records, roster, pending = [] }: LlmWindow) {
    this.messages = new Map(messages.map(({ id }, at) => [`m${at + 1}`, id]));
    this.#roster = roster;
    const replaced = new Set(pending.map((action) => (action.op === "UPDATE" ? action.target : undefined)));
    this.records = [
      ...records.map((record) => ({ ...record, target: record.id, supports: record.supports.map(({ id }) => id) })),
      ...pending.flatMap((action, at) => (action.op === "REPEAT" ? [] : { ...action, target: at })),
    ]
      .filter(({ target }) => !replaced.has(target))
      .map((record, at) => ({ ...record, label: `r${at + 1}` }));
  }

  ofMessage(id: string | undefined): string | undefined {
    return [...this.messages].find(([, each]) => each === id)?.[0];
  }

  /** The display name, unless someone else bears it too: anyone can choose one. */
  ofPerson(id: string): string {
    const name = this.#roster.find((person) => person.id === id)?.name ?? id;
    const isShared = this.#bearers(name).some((person) => person.id !== id);
    return isShared || name === GROUP ? id : name;
  }

  /** Whom a model means. A name that nobody bears, or that several do, stays as it is. */
  person(label: string): string {
    if (label === GROUP || this.#roster.some(({ id }) => id === label)) return label;
    const [only, other] = this.#bearers(label);
    return only && !other ? only.id : label;
  }

  #bearers(name: string): Participant[] {
    const folded = foldName(name);
    return this.#roster.filter((each) => [each.id, each.name, ...each.aliases].some((own) => foldName(own) === folded));
  }
}
