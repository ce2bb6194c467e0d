// A log of `Name: text` lines, each perhaps with a time before the name or in brackets after it.
import { entriesOf } from "../chat/entries.js";
import type { ChatFormat } from "../chat/format.js";
import { splitLabel } from "../chat/labels.js";
import { startOf } from "../files/text.js";

const CLOCK = String.raw`\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m\b)?`;
const ONLY_CLOCK = new RegExp(`^${CLOCK}$`, "i");
const BRACKETED = String.raw`[[(]((?=[^\])]*(?:\d:\d|\d{4}))[^\])]{4,50})[\])]`;
const BEFORE = new RegExp(
  String.raw`^(?:${BRACKETED}|((?:\d{1,4}[./-]\d\d?[./-]\d{1,4},?[ T])?${CLOCK}(?:Z| UTC| ?[+-]\d\d:?\d\d)?))\s*[-–|]?\s*(.*)$`,
  "is",
);
/** Archives of IRC put the channel and the day before each line. */
const ARCHIVED =
  /^(?<channel>#*[\w.+-]{1,50}) (?<day>\d{4}-\d\d-\d\d) (?:\[(?<clock>[\d:]{5,8})\]|(?====))\s*(?<said>.*)$/s;
const AFTER = new RegExp(`^([^:[(]{1,80}?) ${BRACKETED}(:.*)$`, "s");

/** How IRC programs mark joins, new names and the like. */
const NOTICE = /^(?:===|-!-|\*\*\*|-->|<--|--- (?=Log|Day)|\* (?=\S+ (?:has|is now) ))\s*[\p{L}\p{N}[\\_^{|`#]/u;
/** What stands before a colon in a mail's header or a page, and is nobody's name. */
const NO_NAME =
  /^(?:from|to|cc|bcc|date|sent|subject|received|\w+(?:-\w+)*-(?:id|to|type|version|path|encoding)|x-[\w-]+|note|warning|caution|important|tip|todo|example|step \d+|title|owner|author|status|scope|summary|description|tags|version|usage|question|answer|problem|solution|input|output|pros|cons)$/i;
export const MAILBOX = /^From \S+ +\w{3} \w{3} /;
export const PAGE_NAME = /\.(?:mdx?|markdown)$/i;
const MARKDOWN = /^(?:#{1,6} \S|```|---\s*$)/;
/** A mail's sender or recipient, in any language. */
const ADDRESS = /^[^:\s]{1,30} ?: ?(?:[^<>@]{0,80}[<[]\S+@\S+[>\]]|\S+@\S+)\s*$/;

const SAMPLE_CHARS = 262_144;

interface Head {
  speaker?: string;
  text: string;
  stamp?: string;
  channel?: string;
}

export const plain: ChatFormat = {
  name: "text",
  chronological: true,
  recognises({ name, lines: all }) {
    const isPage = PAGE_NAME.test(name) || all.some((line) => MARKDOWN.test(line));
    const lines = withoutCode(all).filter((line) => !NOTICE.test(line));
    const heads = lines.flatMap((line) => headOf(line) ?? []);
    const speakers = heads.flatMap(({ speaker }) => speaker ?? []);
    const isMail =
      MAILBOX.test(lines[0] ?? "") ||
      (ADDRESS.test(lines[0] ?? "") && lines.slice(1, 6).some((line) => ADDRESS.test(line))) ||
      (NO_NAME.test(speakers[0] ?? "") && speakers.includes("From") && speakers.includes("Subject"));
    if (isMail || speakers.filter((speaker) => NO_NAME.test(speaker)).length * 2 > speakers.length) return false;
    const isTimed = heads.some(({ stamp }) => stamp);
    // Prose has the odd colon too, but its labels do not come back.
    if (speakers.length > 2 && new Set(speakers).size * 1.5 <= speakers.length) return isTimed || !isForm(name, lines);
    return speakers.length * 2 > lines.length && (!isPage || isTimed);
  },
  async *read(file, { times, note }) {
    // Where messages have times, a line without one continues a message, even if it holds a colon.
    let [stamped, labelled, isIrc] = [0, 0, false];
    for (const text of (await startOf(file, SAMPLE_CHARS)).split("\n")) {
      const head = headOf(text);
      if (head?.speaker !== undefined) [stamped, labelled] = [stamped + (head.stamp ? 1 : 0), labelled + 1];
      isIrc ||= head?.speaker !== undefined && text.includes(`${head.speaker}>`);
      if (labelled >= 200) break;
    }
    const isStamped = stamped * 2 > labelled;
    const entries = entriesOf(file, (text) => {
      const head = headOf(text);
      if (NOTICE.test(text) && (isIrc || text.startsWith("=== "))) return { text };
      return (isStamped ? head?.stamp : head?.speaker) === undefined ? undefined : head;
    });
    for await (const { where, head, rest } of entries) {
      const text = `${head?.text}${rest}`.trim();
      if (!head) yield { where, skipped: "text before the first message" };
      else if (head.speaker === undefined) {
        yield { where, skipped: "system notices" };
        if (rest.trim() !== "") yield { where, skipped: "text that belongs to no message" };
      } else if (head.stamp === undefined || ONLY_CLOCK.test(head.stamp)) {
        if (head.stamp) note('Times of day with no date were kept in the metadata, as "at".');
        yield { where, message: { speaker: head.speaker, text, metadata: head.stamp && { at: head.stamp } } };
      } else {
        const { speaker, channel, stamp } = head;
        yield { where, message: { speaker, text, channel, time: times.read(stamp, where, "time") } };
      }
    }
  },
};

function withoutCode(lines: readonly string[]): string[] {
  const parts = lines.join("\n").split(/^```.*\n?/m);
  // A log may be fenced as a whole.
  return (parts[0] ? parts.filter((_, at) => at % 2 === 0) : parts).join("").split("\n").filter(Boolean);
}

/** In a chat people take turns. Under a page's heading no label comes back after another, unless it asks and answers. */
function isForm(name: string, lines: readonly string[]): boolean {
  if (!PAGE_NAME.test(name) && !/^(?:#{1,6} |---\s*$)/.test(lines[0] ?? "")) return false;
  const sections = lines.join("\n").split(/^#{1,6} .*/m);
  return sections.every((section) => {
    const labels = section.split("\n").flatMap((line) => headOf(line)?.speaker ?? []);
    const turns = labels.filter((label, at) => label !== labels[at - 1]);
    return new Set(turns).size === turns.length || turns.includes("Q");
  });
}

/** An indented line continues a message. */
function headOf(raw: string): Head | undefined {
  const line = raw.replace(/^[\ufeff\u200b\u200e]+/, "");
  const { channel, day, clock = "", said = "" } = ARCHIVED.exec(line)?.groups ?? {};
  if (day) return { text: "", ...(said.startsWith("<") && splitLabel(`${said} `)), channel, stamp: `${day} ${clock}` };
  const before = BEFORE.exec(line);
  if (before) return { text: "", ...splitLabel(before[3] ?? ""), stamp: before[1] ?? before[2] };
  const after = AFTER.exec(line);
  const label = splitLabel(after ? `${after[1]}${after[3]}` : line);
  return label && { ...label, stamp: after?.[2] };
}
