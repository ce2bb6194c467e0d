import { type ContextResult, oneLine, promptString, type SummaryRow } from "@minutebook/core";
import { Lines } from "@minutebook/recall";
import { entryById, type Lens } from "@minutebook/views";

type Kind = Exclude<ContextResult["items"][number]["kind"], "original">;

const LABELS: Readonly<Record<Kind, string>> = {
  certified: "certified summary",
  pooled: "summary under a pooled certificate",
  borrowed: "summary under a borrowed certificate",
  uncertified: "UNCERTIFIED summary",
};

const plural = (kind: Kind): string => LABELS[kind].replace("summary", "summaries");
const dayLine = (day = ""): string => `- On ${day}:`;

interface Parts {
  lane?: string;
  where: string;
  /** Of its first and its last message. */
  days: string[];
  rows: Line[];
}

export interface Line {
  /** Of the message that it shows, if that is known. */
  seq?: number;
  text: string;
}

const MOST_UNDER_A_HEADING = 60;
const DAY = /^@\d{4}-\d\d-\d\d$/;
const EXCERPT = /^- \[(\d+)(?: re (\d+))?\] ([^:]+): (.*)$/;
const PLAIN_NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N} .'_@-]*$/u;

/**
 * Sets a summary out for a prompt: a heading, then its lines as a list. As with a message, all that people or a
 * compressor wrote stands inside a JSON string, so none of it can pass for another item.
 */
export class SummaryLines {
  readonly #lens: Lens;
  readonly #lines: Lines;
  readonly #kinds = new Map<string, Kind>();
  readonly #parts = new Map<string, Parts>();

  constructor(lens: Lens) {
    this.#lens = lens;
    this.#lines = new Lines(lens);
  }

  kindOf({ certified, certificate }: SummaryRow): Kind {
    if (!certified) return "uncertified";
    // Whose data the bounds describe is no secret, even where the viewer may not see the certificate.
    const entry = this.#kinds.has(certificate) ? undefined : entryById(this.#lens.view, certificate);
    const event = entry && this.#lens.eventOf("certificate", entry);
    if (entry)
      this.#kinds.set(certificate, event?.borrowed ? "borrowed" : event?.pool?.memories ? "pooled" : "certified");
    return this.#kinds.get(certificate) ?? "certified";
  }

  /** Whether one heading can stand over both: the earlier must be of the same kind, channel and audience. */
  joins(earlier: SummaryRow, later: readonly SummaryRow[]): boolean {
    const [first, messages] = [later[0], later.reduce((sum, { supports }) => sum + supports.length, 0)];
    // Each that is uncertified bears its own warning.
    if (!first?.certified || messages >= MOST_UNDER_A_HEADING) return false;
    if (this.kindOf(earlier) !== this.kindOf(first)) return false;
    const [before, after] = [this.#partsOf(earlier), this.#partsOf(first)];
    // One that spans days and does not mark them has only its heading to date it.
    return before.lane === after.lane && [before, after].every(({ rows }) => rows[0]?.text.startsWith("- On "));
  }

  /**
   * Summaries that follow each other and `join`: small ones would spend more on their headings than they save. `among` are
   * messages of that stretch that they pass over. A tool's call must not seem to come before its approval.
   */
  show(summaries: readonly SummaryRow[], among: readonly Required<Line>[] = []): string {
    const [first, last] = [summaries[0], summaries.at(-1)] as [SummaryRow, SummaryRow];
    const parts = summaries.map((each) => this.#partsOf(each));
    const days = [...new Set([parts[0]?.days[0], parts.at(-1)?.days.at(-1)])];
    const ids = first === last ? `[${first.id}]` : `[${first.id}] to [${last.id}]`;
    const label = first === last ? LABELS[this.kindOf(first)] : plural(this.kindOf(first));
    const messages = summaries.reduce((sum, { supports }) => sum + supports.length, 0);
    const lines = [oneLine(`${ids} ${days.join(" to ")} ${label} of ${messages} messages${parts[0]?.where}:`)];
    let today = days.length === 1 ? dayLine(days[0]) : undefined;
    const waiting = among.toSorted((a, b) => b.seq - a.seq);
    for (const { seq = 0, text } of parts.flatMap(({ rows }) => rows)) {
      while ((waiting.at(-1)?.seq ?? Infinity) < seq) lines.push(waiting.pop()?.text ?? "");
      if (text !== today) lines.push(text);
      if (text.startsWith("- On ")) today = text;
    }
    return [...lines, ...waiting.reverse().map(({ text }) => text)].join("\n");
  }

  #partsOf(summary: SummaryRow): Parts {
    const known = this.#parts.get(summary.id);
    if (known) return known;
    const ends = [summary.supports[0], summary.supports.at(-1)].flatMap((ref) => {
      const entry = ref && this.#lens.find(ref.id);
      const message = entry && this.#lens.eventOf("message", entry);
      if (!entry || !message) return [];
      const local = new Date(entry.timeMs + (message.utcOffsetMinutes ?? 0) * 60_000);
      return [{ ...message, lane: entry.lane, day: local.toISOString().slice(0, 10) }];
    });
    const { channel, audience, lane, day } = ends[0] ?? {};
    const where = `${channel === undefined ? "" : ` in ${promptString(channel)}`}${audience ? " (private)" : ""}`;
    const text = (summary.text ?? "").split("\n").filter((row) => row.trim() !== "");
    // Else it would read as said on the day of the summary above it.
    const opening = DAY.test(text[0] ?? "") || day !== ends[1]?.day ? [] : [`@${day}`];
    const rows = [...opening, ...text].map((row) => this.#row(row, summary));
    // A day's line goes with the line under it.
    for (const [at, row] of rows.entries()) if (row.text.startsWith("- On ")) row.seq = rows[at + 1]?.seq;
    const parts = { lane, where, days: ends.map((each) => each.day), rows };
    this.#parts.set(summary.id, parts);
    return parts;
  }

  #row(row: string, { supports }: SummaryRow): Line {
    if (DAY.test(row)) return { text: dayLine(row.slice(1)) };
    const [, seq, replyTo, speaker = "", words = ""] = EXCERPT.exec(row) ?? [];
    const [cited, answered] = [seq, replyTo].map((each) =>
      Number(each) > 0 && Number(each) <= this.#lens.position ? this.#lens.entry(Number(each)) : undefined,
    );
    if (!cited || !supports.some(({ id }) => id === cited.id))
      return { text: `- ${promptString(row.replace(/^- /, ""))}` };
    const re = answered && this.#lens.sees(answered) ? ` (re ${this.#lines.mark(answered)})` : "";
    // A transcript writes a line break as it does the "\n" of "C:\new".
    const isBroken = words.includes("\\n") && !this.#lens.eventOf("message", cited)?.text.includes("\\n");
    const who = PLAIN_NAME.test(speaker) ? speaker : promptString(speaker);
    const said = promptString(isBroken ? words.replaceAll("\\n", "\n") : words);
    return { seq: cited.seq, text: `- [${this.#lines.mark(cited)}] ${who}${re}: ${said}` };
  }
}

/** What a context holds and what it leaves out. */
export function noteOn(
  { items, omitted }: Pick<ContextResult, "items" | "omitted">,
  isExact: boolean,
  isCut: boolean,
): string {
  const messages = (count: number): string => `${count.toLocaleString("en")} message${count === 1 ? "" : "s"}`;
  const served = (["original", "certified", "pooled", "borrowed", "uncertified"] as const).flatMap((kind) => {
    const count = items.reduce((sum, item) => sum + (item.kind === kind ? item.messages.length : 0), 0);
    const how = kind === "original" ? "word for word" : `as ${plural(kind)}`;
    return count > 0 ? [`${messages(count)} ${how}`] : [];
  });
  const left =
    omitted === 0
      ? "No message is left out."
      : `Left out: ${isExact ? "" : "at least "}${messages(omitted)} from earlier, over the budget.`;
  return `Served: ${served.join(", ") || "nothing"}.${isCut ? " The latest is cut short." : ""} ${left}`;
}
