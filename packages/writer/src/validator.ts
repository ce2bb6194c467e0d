/*
 * The one gate between any Writer and the log.
 *
 * 1. The group layers, and only they, have the owner GROUP. What one person says of another is `profile`.
 * 2. A statement is made by messages of the window, of which its source spoke one. For context it may also cite earlier
 *    messages, and the supports of the records that it names. Each quotation is in its message.
 * 3. Of two linked statements, the one that was said later is the newer, whichever the Writer read first. If it has no
 *    authority over the older, the link is only a doubt.
 * 4. Only records of one audience share a chain. Others are joined by a link, which only those who see both can see.
 * 5. A statement that is already current is a repeat. Words whose record a caller has struck add nothing, and
 *    words whose link a caller has rejected do not make it again.
 * 6. A reason for a drop names the action's index and the rule, never a value, since reasons outlive erasure.
 */
import { foldName, foldStatement, GROUP, isGroupLayer, type MessageRow, MinutebookError } from "@minutebook/core";
import {
  type ActionTarget,
  actionSchema,
  type Content,
  looksLikeAction,
  REPLY_LIMITS,
  type RepeatAction,
  type ValidAction,
} from "./actions.js";
import {
  authorityOver,
  type Finding,
  isLater,
  isSamePerson,
  latestOf,
  linkBetween,
  type ValidLink,
  type Version,
} from "./authority.js";
import type { WriterWindow } from "./contract.js";

/** What the validator asks of the space. It answers with current records that the window's audience may see. */
export interface Stored {
  record(id: string): Version | undefined;
  /** The ids of the records with this text. */
  worded(text: string): string[];
  textOfMessage(id: string): string | undefined;
  /** The records of a source that a caller struck, and that had these words or came from a message that had. */
  struck(source: string, text: string): Pick<Version, "said">[];
  /** Whether a caller has rejected a link to this record from another that says the same as `text`. */
  isKeptApart(id: string, text: string): boolean;
}

/** In all of these, a numeric target is an index into `records`. */
export interface ValidRecord extends Content {
  supports: string[];
  statedBy: string[];
  supersedes?: ActionTarget;
  confidence?: number;
  links: ValidLink[];
}

export interface ValidatedReply {
  records: ValidRecord[];
  /** One for each record that was said again, with the messages that did. */
  repeats: { target: ActionTarget; supports: string[] }[];
  dropped: string[];
}

/** Keeps the actions of a Writer's reply that obey the rules. Throws `invalid` if the reply holds no actions at all. */
export function validateActions(reply: unknown, window: WriterWindow, stored: Stored): ValidatedReply {
  if (!Array.isArray(reply) || (reply.length > 0 && !reply.some(looksLikeAction))) {
    throw new MinutebookError(
      "invalid",
      "The Writer's reply is not a list of actions. Return an array of ADD, UPDATE, REPEAT or NOOP actions, or [] for none.",
    );
  }
  const review = new Review(window, stored);
  const dropped: string[] = [];
  for (const [index, action] of reply.slice(0, REPLY_LIMITS.actions).entries()) {
    const fault = review.take(action, index);
    if (fault) dropped.push(`action ${index} ${fault}`);
  }
  const excess = reply.length - REPLY_LIMITS.actions;
  if (excess > 0) dropped.push(`${excess} actions are past the limit of ${REPLY_LIMITS.actions} a reply`);
  const repeats = Array.from(review.repeats, ([target, supports]) => ({ target, supports: [...supports] }));
  return { records: review.records, repeats, dropped };
}

/** The end of the reason for dropping an action that would undo a caller's correction or removal. */
export const STRUCK = "repeats a record that was retracted";

/** A record that an action names. */
type Named = Finding & { version: Version };

/** A subject is someone's words. Stored in a record that does not say them, they would outlive their erasure. */
function subjectSaidIn(text: string, subject: string | undefined): string | undefined {
  return subject !== undefined && foldName(text).includes(foldName(subject)) ? subject : undefined;
}

class Review {
  readonly records: ValidRecord[] = [];
  readonly repeats = new Map<ActionTarget, Set<string>>();
  readonly #window: WriterWindow;
  readonly #stored: Stored;
  readonly #messages: Map<string, MessageRow>;
  readonly #versions: Version[] = [];
  /** What each index of the reply came to: its own record, or the one that it repeated. */
  readonly #outcomes = new Map<number, ActionTarget>();
  readonly #replaced = new Set<ActionTarget>();
  #bytes = 0;
  #links = 0;

  constructor(window: WriterWindow, stored: Stored) {
    this.#window = window;
    this.#stored = stored;
    this.#messages = new Map(window.messages.map((message) => [message.id, message]));
  }

  /** Accepts the action, or returns why not. */
  take(input: unknown, index: number): string | undefined {
    const parsed = actionSchema.safeParse(input);
    if (!parsed.success) return `has no valid ${String(parsed.error.issues[0]?.path[0] ?? "shape")}`;
    const action = parsed.data;
    if (action.op === "NOOP") return undefined;
    if (action.op !== "ADD") {
      const verb = action.op === "UPDATE" ? "updates" : "names";
      if (typeof action.target === "number" && action.target >= index)
        return `${verb} an action that is not an earlier one`;
      // When the action that it names was dropped, an UPDATE is the first version of its matter.
      const needsTarget = action.op === "REPEAT" || typeof action.target === "string";
      if (needsTarget && !this.#find(action.target)) return `${verb} a record that is not current or not visible`;
    }
    return action.op === "REPEAT" ? this.#takeRepeat(action, index) : this.#takeStatement(action, index);
  }

  #takeRepeat(action: RepeatAction, index: number): string | undefined {
    const { target, version } = this.#find(action.target) as Named;
    const supports = action.supports.filter((id) => {
      const source = this.#messages.get(id)?.speaker;
      return source !== undefined && authorityOver(version, { ...version, source }, this.#window.roster) === "replace";
    });
    if (supports.length === 0) return "cites no message of the window whose speaker can vouch for the record";
    this.#repeat(index, target, version, supports);
    return undefined;
  }

  #takeStatement(action: ValidAction, index: number): string | undefined {
    if ((action.owner === GROUP) !== isGroupLayer(action.layer)) return "has a layer that does not fit its owner";
    const linked = this.#namedBy(action);
    const named = linked.filter(
      ({ target }) => typeof target === "number" || !this.#stored.isKeptApart(target, action.text),
    );
    const supports = [...new Set(action.supports)];
    const context = new Set(linked.flatMap(({ version }) => version.supports));
    const fault = this.#faultInCitations(action, context);
    if (fault) return fault;

    const spoken = supports.filter((id) => this.#messages.get(id)?.speaker === action.source);
    const fresh = spoken.filter((id) => !context.has(id));
    const statedBy = [...new Set(action.statedBy ?? (fresh.length > 0 ? fresh : spoken))];
    if (!statedBy.some((id) => spoken.includes(id))) return "cites no message that its source spoke";
    const stating = statedBy.map((id) => this.#messages.get(id) as MessageRow);
    const updated = action.op === "UPDATE" ? this.#find(action.target)?.version : undefined;
    const content = this.#contentOf(action, updated);
    // As it will be read. What it inherits is not stored.
    const { subject = updated?.subject, due = updated?.due } = content;
    const version: Version = { ...content, subject, due, supports, said: latestOf(stating) };

    const same = this.#findSame(version);
    // Going back to the words of a record that is still current beside its target is a change, and no repeat.
    const undone = named.filter(({ isSure, target }) => isSure && target !== same?.target);
    if (same && undone.every((each) => isLater(same.version, each.version))) {
      this.#repeat(index, same.target, same.version, statedBy);
      return undefined;
    }
    if (same && !named.some(({ target }) => target === same.target)) named.push(same);
    // "Yes" says something else after each question, and the same words are news once the matter has moved on.
    const wordings = supports.length > stating.length ? [content] : [content, ...stating];
    const struck = wordings.flatMap(({ text }) => this.#stored.struck(action.source, text));
    if (struck.some((each) => !named.some((other) => isLater(other.version, each)))) return STRUCK;

    const record: ValidRecord = { ...content, supports, statedBy, links: [] };
    const replaced: Named[] = [];
    for (const each of named.filter((other) => other.version.access !== "locked")) {
      const link = linkBetween(version, each.version, each, this.#window.roster);
      if (link.relation === "replaces") replaced.push(each);
      if (link.relation === "replaces" && record.supersedes === undefined && each.version.access !== "wider") {
        record.supersedes = each.target;
        record.confidence = each.confidence;
      } else record.links.push(link);
    }
    const bytes = Buffer.byteLength(JSON.stringify(record));
    if (this.#bytes + bytes > REPLY_LIMITS.bytes) return `is past the limit of ${REPLY_LIMITS.bytes} bytes a reply`;
    if (this.#links + record.links.length > REPLY_LIMITS.links)
      return `is past the limit of ${REPLY_LIMITS.links} links a reply`;
    this.#bytes += bytes;
    this.#links += record.links.length;
    const at = this.records.push(record) - 1;
    this.#versions.push(version);
    this.#outcomes.set(index, at);
    for (const each of replaced) this.#replaced.add(isLater(each.version, version) ? at : each.target);
    return undefined;
  }

  #faultInCitations(
    { supports, statedBy = [], quotes = [], text }: ValidAction,
    context: Set<string>,
  ): string | undefined {
    const inSight = new Map([...this.#window.earlier.map((each) => [each.id, each] as const), ...this.#messages]);
    if (!supports.every((id) => inSight.has(id) || context.has(id))) return "cites a message outside the window";
    if (!statedBy.every((id) => supports.includes(id) && this.#messages.has(id)))
      return "is stated by a message that is not a support in the window";
    const isTrue = ({ message, text: words }: (typeof quotes)[number]): boolean =>
      supports.includes(message) &&
      text.includes(words) &&
      (inSight.get(message)?.text ?? this.#stored.textOfMessage(message) ?? "").includes(words);
    return quotes.every(isTrue) ? undefined : "has a quotation that is not in its message or not in its text";
  }

  #contentOf(action: ValidAction, updated: Version | undefined): Content {
    const { owner, source, matter, subject = subjectSaidIn(action.text, updated?.subject) } = action;
    const kind = action.kind ?? (action.progress ? "commitment" : updated?.kind);
    const isHearsay = owner !== GROUP && !isSamePerson(owner, source, this.#window.roster);
    const content = { owner, source, layer: isHearsay ? "profile" : action.layer, text: action.text.trim() };
    const commitment = kind === "commitment" && { due: action.due, progress: action.progress ?? "open" };
    return { ...content, kind, subject, matter, ...commitment };
  }

  /** The sure ones first, and each once. A link to a record that is not there is passed over. */
  #namedBy(action: ValidAction): Named[] {
    const sure = action.op === "UPDATE" ? [action.target, ...(action.replaces ?? [])] : [];
    const confidence = action.op === "UPDATE" ? action.confidence : undefined;
    const named = new Map<ActionTarget, Named>();
    for (const link of [
      ...sure.map((target) => ({ target, confidence, isSure: true })),
      ...(action.outdates ?? []).map((doubt) => ({ ...doubt, isSure: false })),
    ]) {
      const found = this.#find(link.target);
      if (found && !named.has(found.target)) named.set(found.target, { ...found, ...link, target: found.target });
    }
    return [...named.values()];
  }

  #repeat(index: number, target: ActionTarget, version: Version, messages: readonly string[]): void {
    this.#outcomes.set(index, target);
    for (const id of messages) {
      if (!version.supports.includes(id)) this.repeats.set(target, (this.repeats.get(target) ?? new Set()).add(id));
    }
  }

  /** From a target as the reply names it. */
  #find(named: ActionTarget): Named | undefined {
    const target = typeof named === "number" ? this.#outcomes.get(named) : named;
    return target === undefined ? undefined : this.#at(target);
  }

  #at(target: ActionTarget): Named | undefined {
    const version = typeof target === "number" ? this.#versions[target] : this.#stored.record(target);
    return version && { target, version, isSure: true };
  }

  /** Replaced versions do not count, so that going back to an earlier value is a change. */
  #findSame({ owner, source, text, progress, due }: Content): Named | undefined {
    const folded = foldStatement(text);
    for (const target of [...this.#versions.keys(), ...this.#stored.worded(text)]) {
      const found = this.#replaced.has(target) ? undefined : this.#at(target);
      const other = found?.version;
      if (other?.owner !== owner || (owner !== GROUP && other.source !== source)) continue;
      const isSameStep = !progress || ((other.progress ?? "open") === progress && other.due === (due ?? other.due));
      if (isSameStep && foldStatement(other.text) === folded) return found;
    }
    return undefined;
  }
}
