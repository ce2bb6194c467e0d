/*
 * What to know about a person, a thing or the group, with no question asked.
 *
 * 1. What changes least stands first, and each section is in log order, so a new turn seldom alters the beginning.
 * 2. Every list is read from its newest end and only so far, so the cost does not grow with the space.
 */
import { type BriefResult, type briefOptionsSchema, type Entry, GROUP, type RecordRow } from "@minutebook/core";
import {
  check,
  currentInstructions,
  currentOnShelf,
  currentWithWords,
  fallenSince,
  type Lens,
  latestMessage,
  messageRow,
  messageTest,
  newerStatements,
  recordRow,
  recordsStatedBy,
  rosterOf,
  type Shelf,
  tellingMessage,
  termsOf,
  verdictRow,
} from "@minutebook/views";
import type { z } from "zod";
import { changeOf } from "./compose/changes.js";
import { Lines, lineOf, stampOf } from "./compose/lines.js";
import { type Item, Page, type Section } from "./compose/page.js";
import { quotationIn } from "./compose/quotation.js";

type Options = z.output<typeof briefOptionsSchema>;

const INSTRUCTIONS: Section = { heading: "Standing instructions:", order: 0 };
const COMMITMENTS: Section = { heading: "Open commitments:", order: 1 };
const KNOWN: Section = { heading: "Facts and preferences:", order: 2 };
const CHANGED: Section = { heading: "Changed lately:", order: 3 };
const FALLEN: Section = { heading: "Verdicts that no longer stand:", order: 4 };

const BUDGET = 600;
const LATELY_MS = 7 * 86_400_000;
/** After so many commitments, the rest take turns with the facts. */
const FIRST_COMMITMENTS = 12;
const MOST_FALLEN = 5;
const WHOLE_CHARS = 160;
/** A list is given up when so many of its items did not fit. */
const PATIENCE = 3;

export function brief(lens: Lens, options: Options): Pick<BriefResult, "asOf" | "context" | "cited"> {
  const topic = new Topic(lens, options);
  const page = new Page(options.budget ?? BUDGET, 1);
  const commitments = topic.items("commitment");
  takeInTurns(page, [topic.items("instruction"), topic.instructionsOfOthers()]);
  takeInTurns(page, [commitments], FIRST_COMMITMENTS);
  const others = (["preference", "fact", "norm", "closed"] as const).map((shelf) => topic.items(shelf));
  takeInTurns(page, [topic.fallen(), commitments, ...others, topic.mentions()]);
  for (const item of topic.replacedLately(page)) page.add(item);
  return { asOf: lens.position, ...page.result() };
}

function takeInTurns(page: Page, lists: readonly Iterator<Item>[], rounds = Infinity): void {
  const misses = new Map(lists.map((list) => [list, 0]));
  for (let round = 0; round < rounds && misses.size > 0; round++) {
    for (const [list, missed] of misses) {
      const { value: item } = list.next();
      if (item && page.add(item)) continue;
      if (item && missed + 1 < PATIENCE) misses.set(list, missed + 1);
      else misses.delete(list);
    }
  }
}

/** The items that a brief can hold, each list newest first. */
class Topic {
  readonly #lens: Lens;
  readonly #lines: Lines;
  readonly #about: string;
  readonly #identities: string[];
  /** Those to whom the reply goes, unless the brief was asked about someone or something. */
  readonly #listeners: string[];
  readonly #passes: (seq: number) => boolean;
  readonly #lateMs: number;
  readonly #items = new Map<number, { item: Item; row: RecordRow } | undefined>();

  constructor(lens: Lens, { about, viewer, audience, where }: Options) {
    this.#lens = lens;
    this.#lines = new Lines(lens, []);
    this.#about = about ?? viewer ?? GROUP;
    this.#identities = rosterOf(lens).identitiesOf(this.#about);
    const listeners = about === undefined && Array.isArray(audience) ? audience : [];
    this.#listeners = listeners.flatMap((each) => rosterOf(lens).identitiesOf(each));
    this.#passes = messageTest(lens, where);
    this.#lateMs = (Number.isFinite(lens.untilMs) ? lens.untilMs : (latestMessage(lens)?.timeMs ?? 0)) - LATELY_MS;
  }

  *items(shelf: Shelf): Generator<Item> {
    for (const entry of currentOnShelf(this.#lens, this.#identities, shelf)) {
      if (shelf === "closed" && entry.timeMs < this.#lateMs) return;
      const item = this.#itemOf(entry);
      if (item) yield item;
    }
  }

  /** An instruction is filed under whoever gave it, yet it is for the agent that it names, and for any that serves the group. */
  *instructionsOfOthers(): Generator<Item> {
    const lens = this.#lens;
    const name = termsOf(rosterOf(lens).nameOf(this.#about));
    for (const entry of currentInstructions(lens)) {
      const { source = "", text = "" } = lens.eventOf("record", entry) ?? {};
      const isNamed = (): boolean => name.length > 0 && name.every((term) => termsOf(text).includes(term));
      const applies = this.#identities.includes(GROUP) || this.#listeners.includes(source) || isNamed();
      const item = applies ? this.#itemOf(entry) : undefined;
      if (item) yield item;
    }
  }

  /** What was said of it and is filed elsewhere, such as "LW-212 is with Pavel" under the group. */
  *mentions(): Generator<Item> {
    if (this.#identities.includes(GROUP)) return;
    for (const entry of currentWithWords(this.#lens, rosterOf(this.#lens).nameOf(this.#about))) {
      const item = this.#itemOf(entry);
      if (item) yield item;
    }
  }

  *fallen(): Generator<Item> {
    const lens = this.#lens;
    let left = MOST_FALLEN;
    for (const entry of fallenSince(lens, (latestMessage(lens)?.recordedAtMs ?? 0) - LATELY_MS)) {
      const row = verdictRow(lens, entry);
      if (!row || row.erased || !this.#concerns(row)) continue;
      const [cause] = check(lens, entry).causes;
      const [event, struck] = [cause && lens.find(cause.event), cause?.path.at(-1)];
      const isNews = event?.type === "message" && this.#passes(event.seq);
      const why = cause && struck && `${this.#lines.ref(struck)} ${cause.reason}`;
      const note = `withdrawn${why ? `: ${why}` : ""}${isNews ? ` by ${this.#lines.mark(event)}` : ""}`;
      const line = lineOf(this.#lines.verdict({ ...row, supports: [], lateSupports: [] }), "", [note]);
      yield { id: row.id, section: FALLEN, order: [row.since, row.seq], forms: () => [() => line] };
      if (--left === 0) return;
    }
  }

  /** The value before, for each change that is on the page. */
  *replacedLately(page: Page): Generator<Item> {
    for (const known of [...this.#items.values()]) {
      const { supersedes } = known?.item.section === CHANGED && page.has(known.item) ? known.row : {};
      const before = supersedes === undefined ? undefined : this.#lens.find(supersedes);
      const item = before && this.#lens.standing(before) === "superseded" && this.#itemOf(before, CHANGED);
      if (item) yield item;
    }
  }

  #concerns({ claim, subject = "", actor = GROUP, supports }: NonNullable<ReturnType<typeof verdictRow>>): boolean {
    const lens = this.#lens;
    const [name, words] = [termsOf(this.#about), new Set(termsOf(`${subject} ${claim}`))];
    if (this.#identities.includes(GROUP) || (name.length > 0 && name.every((term) => words.has(term)))) return true;
    const authors = supports.flatMap((ref) => {
      const entry = "id" in ref ? lens.find(ref.id) : undefined;
      const event = entry && lens.event(entry);
      return event?.type === "message" ? [event.speaker] : event?.type === "record" ? [event.owner, event.source] : [];
    });
    return [actor, ...authors].some((each) => this.#identities.includes(each));
  }

  #itemOf(entry: Entry, section?: Section): Item | undefined {
    if (!this.#items.has(entry.seq)) this.#items.set(entry.seq, this.#load(entry, section));
    return this.#items.get(entry.seq)?.item;
  }

  #load(entry: Entry, section: Section | undefined): { item: Item; row: RecordRow } | undefined {
    const lens = this.#lens;
    const told = tellingMessage(lens, entry);
    const [row, message] = this.#passes(told.seq) ? [recordRow(lens, entry), messageRow(lens, told)] : [];
    if (!row || !message) return undefined;
    const quotation = quotationIn(message.text, row.text);
    // "still on 14." means little without the rest of its message. That is shown unless it says something else of note.
    const isWhole = message.text.length <= WHOLE_CHARS && recordsStatedBy(lens, told.seq).length === 1;
    const shown = quotation && isWhole ? { ...quotation, start: 0, end: message.text.length } : quotation;
    const words = this.#lines.record(row, message, shown);
    const { day, zone } = stampOf(message);
    const item: Item = {
      id: row.id,
      section: section ?? this.#sectionOf(row, entry),
      order: [0, row.seq],
      change: () =>
        changeOf(lens, newerStatements(lens, entry), ({ newer }) => ({
          mark: this.#lines.mark(newer),
          item: this.#itemOf(newer),
        })),
      forms: () => [(_, note) => lineOf(words, `${day} ${zone}`, note ? [note] : [])],
    };
    return { item, row };
  }

  #sectionOf({ kind, progress, supersedes }: RecordRow, { timeMs }: Entry): Section {
    if (kind === "instruction") return INSTRUCTIONS;
    if (progress === "open") return COMMITMENTS;
    return timeMs >= this.#lateMs && (progress || supersedes !== undefined) ? CHANGED : KNOWN;
  }
}
