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

  show(summary: SummaryRow): string {
    const ends = [summary.supports[0], summary.supports.at(-1)].flatMap((ref) => {
      const entry = ref && this.#lens.find(ref.id);
      const message = entry && this.#lens.eventOf("message", entry);
      return entry && message ? [{ ...message, localMs: entry.timeMs + (message.utcOffsetMinutes ?? 0) * 60_000 }] : [];
    });
    const days = [...new Set(ends.map(({ localMs }) => new Date(localMs).toISOString().slice(0, 10)))].join(" to ");
    const { channel, audience } = ends[0] ?? {};
    const where = `${channel === undefined ? "" : ` in ${promptString(channel)}`}${audience ? " (private)" : ""}`;
    const what = `${LABELS[this.kindOf(summary)]} of ${summary.supports.length} messages`;
    const rows = (summary.text ?? "")
      .split("\n")
      .filter((row, at) => row.trim() !== "" && (at > 0 || row !== `@${days}`));
    return [
      oneLine(`[${summary.id}] ${days} ${what}${where}:`),
      ...rows.map((row) => `- ${this.#row(row, summary)}`),
    ].join("\n");
  }

  #row(row: string, { supports }: SummaryRow): string {
    if (/^@\d{4}-\d\d-\d\d$/.test(row)) return `On ${row.slice(1)}:`;
    const [, seq, replyTo, speaker = "", words = ""] = EXCERPT.exec(row) ?? [];
    const [cited, answered] = [seq, replyTo].map((each) =>
      Number(each) > 0 && Number(each) <= this.#lens.position ? this.#lens.entry(Number(each)) : undefined,
    );
    if (!cited || !supports.some(({ id }) => id === cited.id)) return promptString(row.replace(/^- /, ""));
    const re = answered && this.#lens.sees(answered) ? ` (re ${this.#lines.mark(answered)})` : "";
    // A transcript writes a line break as it does the "\n" of "C:\new".
    const isBroken = words.includes("\\n") && !this.#lens.eventOf("message", cited)?.text.includes("\\n");
    const who = PLAIN_NAME.test(speaker) ? speaker : promptString(speaker);
    return `[${this.#lines.mark(cited)}] ${who}${re}: ${promptString(isBroken ? words.replaceAll("\\n", "\n") : words)}`;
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
    const how = kind === "original" ? "word for word" : `as ${LABELS[kind].replace("summary", "summaries")}`;
    return count > 0 ? [`${messages(count)} ${how}`] : [];
  });
  const left =
    omitted === 0
      ? "No message is left out."
      : `Left out: ${isExact ? "" : "at least "}${messages(omitted)} from earlier, over the budget.`;
  return `Served: ${served.join(", ") || "nothing"}.${isCut ? " The latest is cut short." : ""} ${left}`;
}
