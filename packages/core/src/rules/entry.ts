import { quote } from "../text.js";
import { joinScopes, type Scope } from "./scope.js";

/** What the ledger knows of an accepted event. All of it follows from headers. */
export interface EntryOf<Type extends string = string> {
  seq: number;
  id: string;
  type: Type;
  /** The version of the rules that its commit named. It is judged by those for good. */
  rules: number;
  recordedAtMs: number;
  /** Conversation time: a message's own, else that of the latest event it cites, else the time of recording. */
  timeMs: number;
  scope: Scope;
  /** The first version of the chain that an edit or update joined. */
  chain?: number;
  /** The seqs of the supports that state a record, in order, if it names them. Its time is theirs. */
  statedBy?: number[];
  /** The lane of a speech message. */
  lane?: string;
  /** The seq of the erasure that named it. The one field that is set later. */
  erasedAt?: number;
}

/** Why one event cannot be accepted. Its message continues a sentence that starts with the field. */
export class Refusal extends Error {
  readonly field: string;
  readonly code: "invalid" | "conflict";

  constructor(field: string, message: string, code: "invalid" | "conflict" = "invalid") {
    super(message);
    this.field = field;
    this.code = code;
  }
}

export function latestTime(entries: readonly EntryOf[]): number {
  return entries.reduce((latest, { timeMs }) => Math.max(latest, timeMs), Number.NEGATIVE_INFINITY);
}

/** Who may see what is derived from all of these. */
export function jointScope(entries: readonly EntryOf[]): Scope {
  return joinScopes(entries.map(({ scope }) => scope));
}

export function unknownRef(id: string): string {
  return `names ${quote(id)}, which is not an earlier event of this space; append that first`;
}
