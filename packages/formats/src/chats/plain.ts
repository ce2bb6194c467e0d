// A log of `Name: text` lines, each perhaps with a time before the name or in brackets after it.
import { entriesOf, PREAMBLE } from "../chat/entries.js";
import type { ChatFormat, Part } from "../chat/format.js";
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
  /^(?<channel>#*[\w.+-]{1,50})\s(?<day>\d{4}-\d\d-\d\d)\s(?:\[(?<clock>[\d:]{5,8})\]|(?====))\s*(?<said>.*)$/s;
const AFTER = new RegExp(`^([^:[(]{1,80}?) ${BRACKETED}(:.*)$`, "s");

/** How IRC programs mark joins, new names and the like. */
const NOTICE = /^(?:===|-!-|\*\*\*|-->|<--|--- (?=Log|Day)|\* (?=\S+ (?:has|is now) ))\s*[\p{L}\p{N}[\\_^{|`#]/u;
/** A notice that names a channel, or is marked as the public logs of channels mark them. */
const OF_CHANNEL = /^=== |\bJoins: |\b(?:joined|left|[Tt]opic (?:for|of)|talking on) #/;
/** What stands before a colon in a mail's header or a page, and is nobody's name. */
const NO_NAME =
  /^(?:from|to|cc|bcc|date|sent|subject|received|\w+(?:-\w+)*-(?:id|to|type|version|path|encoding)|x-[\w-]+|note|warning|caution|important|tip|todo|example|step \d+|title|owner|author|status|scope|summary|description|tags|version|usage|question|answer|problem|solution|input|output|pros|cons)$/i;
export const MAILBOX = /^From \S+ +\w{3} \w{3} /;
export const PAGE_NAME = /\.(?:mdx?|markdown)$/i;
const MARKDOWN = /^(?:#{1,6} \S|```|---\s*$)/;
/** A mail's sender or recipient, in any language. */
const ADDRESS = /^[^:\s]{1,30} ?: ?(?:[^<>@]{0,80}[<[]\S+@\S+[>\]]|\S+@\S+)\s*$/;

const MODEL = /^(?:assistant|ai|chatgpt)(?: said)?$/i;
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
  async *read(file, { times, members, note, skip }) {
    const { isStamped, isIrc, isPrivate, hasModel } = traitsOf((await startOf(file, SAMPLE_CHARS)).split("\n"));
    const startOfMessage = (text: string): Head | undefined => {
      const head = headOf(text);
      if (NOTICE.test(text) && (isIrc || text.startsWith("=== "))) return { text };
      // Where messages have times, a line without one continues a message, even if it holds a colon.
      return (isStamped ? head?.stamp : head?.speaker) === undefined ? undefined : head;
    };
    for await (const { where, head, rest } of entriesOf(file, startOfMessage, () => skip(PREAMBLE))) {
      const { speaker, stamp, channel } = head;
      if (speaker === undefined) {
        skip("system notices");
        if (rest.trim() !== "") skip("text that belongs to no message");
        continue;
      }
      const isDateless = stamp !== undefined && ONLY_CLOCK.test(stamp);
      if (isDateless) note('Times of day with no date were kept in the metadata, as "at".');
      const when = isDateless ? { metadata: { at: stamp } } : { time: times.optional(stamp, where, "time") };
      const audience = isPrivate && !hasModel ? members("", speaker) : undefined;
      const part: Part | undefined = hasModel ? { side: MODEL.test(speaker) ? "model" : "user" } : undefined;
      yield { where, part, message: { speaker, text: `${head.text}${rest}`.trim(), channel, audience, ...when } };
    }
  },
};

/** A log with times or IRC's nicks was saved from a messenger. Only an IRC channel shows that it is open to all. */
function traitsOf(lines: readonly string[]): Record<"isStamped" | "isIrc" | "isPrivate" | "hasModel", boolean> {
  const heads = lines.map((line) => ({ line, speaker: "", ...headOf(line) }));
  const labelled = heads.filter(({ speaker }) => speaker).slice(0, 200);
  const isStamped = labelled.filter(({ stamp }) => stamp).length * 2 > labelled.length;
  const isIrc = labelled.some(({ line, speaker }) => line.includes(`${speaker}>`));
  const isChannel = isIrc && heads.some(({ line, speaker, channel }) => channel || (!speaker && OF_CHANNEL.test(line)));
  const hasModel = !isIrc && labelled.some(({ speaker }) => MODEL.test(speaker));
  return { isStamped, isIrc, hasModel, isPrivate: (isStamped || isIrc) && !isChannel };
}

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
