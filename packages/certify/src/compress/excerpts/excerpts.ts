/*
 *   @2026-03-01                                                        the day of the lines below
 *   [12] Ana: Um, well, hi all! Bo owes $40 by Friday. Sounds great.   a message, as it comes in
 *   - [12] Ana: Bo owes $40 by Friday.                                 its excerpt, as it goes out
 *
 * An excerpt is read back as it stands, never cut again. So `C(C(x)) = C(x)`, and new text only adds lines.
 */
import type { Compressor } from "../compressor.js";
import { bind } from "./bonds.js";
import { choose } from "./choice.js";
import { type Message, messagesOf, type Unit } from "./units.js";

const DAY = /^@\d{4}-\d\d-\d\d$/;
/** Where several talks run at once, a line that is kept only to fill the room is one more loose end to read past. */
const BUSY_SHARE = 0.65;
/** In a group more must be kept, and unevenly, so the mean stays under half only if less is added. */
const GROUP_SHARE = 0.8;
const BUSY_ADDRESSES = 2;

/** Every sentence with a hard fact, then those that say the most, up to `share` of the size. */
export function excerpts(name: string, share: number): Compressor {
  return { name, version: "5", cites: true, compress: (text) => excerptOf(text, share) };
}

export function excerptOf(text: string, share: number): string {
  const lines = text.split("\n").filter((line) => line.trim() !== "");
  const isFresh = (line: string): boolean => !DAY.test(line) && !/^- [^:]+: /.test(line);
  const fresh = lines.filter(isFresh);
  const messages = messagesOf(fresh);
  bind(messages);
  const size = fresh.reduce((sum, line) => sum + line.replace(/^\[\d+(?: re \d+)?\] /, "").length + 1, 0);
  const isBusy = messages.filter(({ addressee }) => addressee).length >= BUSY_ADDRESSES;
  const isGroup = new Set(messages.map(({ speaker }) => speaker)).size > 2;
  const kept = choose(messages, size * share * (isBusy ? BUSY_SHARE : isGroup ? GROUP_SHARE : 1));

  const output: string[] = [];
  let lastSpeaker: string | undefined;
  for (const line of lines) {
    if (DAY.test(line) && DAY.test(output.at(-1) ?? "")) output.pop();
    const message = isFresh(line) ? messages.shift() : undefined;
    const words = message ? wordsOf(message, kept) : "";
    if (!message) output.push(line);
    if (!message || words === "") continue;
    // Whom it is for goes without saying right under their line. A name before a comma may open a list.
    const isImplied = isBusy && message.addressee === lastSpeaker && message.address.endsWith(": ");
    const skips = message.address.endsWith(", ") && !kept.has(message.units[0] as Unit);
    output.push(`- ${message.label}${isImplied ? "" : message.address}${skips ? "… " : ""}${words}`);
    lastSpeaker = message.speaker;
  }
  if (output.length > 1 && DAY.test(output.at(-1) ?? "")) output.pop();
  return output.join("\n");
}

function wordsOf({ units }: Message, kept: ReadonlySet<Unit>): string {
  let [text, last] = ["", -1];
  for (const [at, unit] of units.entries()) {
    if (!kept.has(unit)) continue;
    const left = units.slice(last + 1, at);
    // Chatter goes unmarked, but not what the next words may seem to refer to.
    const isMarked = left.some(({ terms }) => terms.length > 0) || units[last]?.sentence === unit.sentence;
    const isLine = unit.gap.includes("\\");
    const cut = isLine ? (isMarked ? "\\n…\\n" : unit.gap) : isMarked || !/[.!?。]\W?$/.test(text) ? " … " : " ";
    last = at;
    const first = at > 0 ? unit.text.replace(/^and /, "") : unit.text;
    text += text === "" ? first : (left.length === 0 ? unit.gap : cut) + unit.text;
  }
  return text;
}
