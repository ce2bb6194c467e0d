// "Export chat". Android writes `1/29/18, 12:24 - Name: text`; iOS writes `[29.01.18, 12:24:03] Name: text`.
// The date and the time are in the phone's own digits, words, order and calendar.
import { quote } from "@minutebook/core";
import { entriesOf, PREAMBLE } from "../chat/entries.js";
import type { ChatFormat } from "../chat/format.js";
import { linesOf, type TextFile } from "../files/text.js";
import { readSpelling } from "../time/spelling.js";
import { faultAt } from "../where.js";

const DOT = String.raw`\p{Cf}?[./-] ?\p{Cf}?`;
const NUMBERS = String.raw`\p{Nd}{1,4}${DOT}\p{Nd}{1,2}${DOT}\p{Nd}{1,4}|\d{4}[年년] ?\d\d?[月월] ?\d\d?[日일]`;
const DATE = `(?:(?<reiwa>R|令和) ?|民國 ?|AP )?(?<date>${NUMBERS})`;
/** Japan's present era began in 2019. */
const REIWA = 2018;
/** Yoruba writes 15:05 as 15:5. */
const CLOCK = String.raw`(?<clock>\p{Nd}{1,2}(?:(?:[:.h]| h )\p{Nd}{2}(?:(?:[:.]| min )\p{Nd}{2})?|(?::\d\d?){1,2}))`;
const WORDS = String.raw`[^\p{Nd}[\]:]{0,40}?`;
const BETWEEN = String.raw`(?<between>(?=[^\p{Nd}]{0,12}[\s,])${WORDS})`;
const STYLES = [
  `${DATE}${BETWEEN}${CLOCK}(?<after>${WORDS})`,
  `(?<before>${WORDS})${CLOCK}${BETWEEN}${DATE}(?<after>${WORDS})`,
]
  .flatMap((stamp) => [String.raw`\[\p{Cf}*${stamp}\]\s?`, String.raw`${stamp}\s[-–]\s`])
  // iOS until 2017. With a year first it would be a program's log.
  .concat(String.raw`(?!\d{4})${DATE}${BETWEEN}${CLOCK}(?<after>\s?[AaPp]\.?\s?[Mm]\.?)?:\s`)
  .map((style) => new RegExp(String.raw`^[\s\p{Cf}]{0,20}${style}(?<said>.*)$`, "su"));
const MARKS = /[\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]/g;
const OMITTED =
  /^(?:<(?:[\p{L}\p{M}'’]+(?: [\p{L}\p{M}'’]+){1,5}|[^\p{ASCII}]{2,30})>|(?:image|video|audio|sticker|gif|document) omitted)(?=\n|$)/iu;
/** iOS puts it after a caption, behind a left-to-right mark, and then has one before the stamp too. */
const OMITTED_AFTER = /(?<=\S) ?\u200e(?:image|video|GIF) omitted$/;
const MARKED_AFTER = /(?<=\S) ?\u200e[\p{L}\p{M} ]{6,40}$/u;
const DELETED = /^(?:This message was deleted|You deleted this message)\.?$/;
const EDITED = /(?:<This message was edited>|\u200e<[^<>:：\n]{2,60}>)$/;
const IOS_FILE =
  /(?:^[^\n]{1,300} • (?=[^\n<]{0,20}\p{Nd})[^\n<]{1,40})?<\s?[\p{L}\p{M} ]{1,30}\s?(?::\s|：)\p{Cf}?([^<>\n]{1,300}\.\w{2,5})\p{Cf}?\s?>/u;
const ANDROID_FILE = /^([^\n]{1,300}\.\w{2,5}|DOC-\d{8}-WA\d+\.?) ?[(（]([^()\n]{2,40})[)）](\n\1(?=\n|$))?(?=\n|$)/;
const MADE_BY_WHATSAPP = /[A-Z]{3}-\d{8}-WA\d+\.\w{2,5} ?[(（]([^()\n]{2,40})[)）]/;
const SAYS_ATTACHED =
  /file attached|angehängt|adjunt|fichier joint|allegato|anex|bijgevoegd|bifoga|vedlagt|vedhæft|liite|csatol|ataș|přilož|załącz|συνημ|अटैच|ekli|terlampir|файл|مرفق|پیوست|מצורף|แนบ|đính kèm|添付|附件|附檔|첨부/i;

interface Head {
  /** The date, then the time with the words on either side of it. */
  stamp: string;
  /** On which sides of the time it has words. */
  shape: string;
  said: string;
  isMarked: boolean;
}

export const whatsapp: ChatFormat = {
  name: "whatsapp",
  chronological: true,
  anyCalendar: true,
  recognises({ lines }) {
    const [first = "", ...rest] = lines;
    const start = lines.slice(0, 5);
    if (start.some((line) => /^[^<]{0,30}[\]\d] <[^\s<>]+> /.test(line))) return false;
    // Stamps in unknown words count too. As plain text, those words would become part of each speaker's name.
    const fits = (style: RegExp): boolean => style.test(first) && (!rest[0] || rest.some((line) => style.test(line)));
    return STYLES.some((style) => fits(style) || start.some((line) => isReadable(headOf(line, style))));
  },
  mainFiles: (paths) => paths.filter((path) => /(?:^|\/)(?:_chat|[^/]*whatsapp[^/]*)\.txt$/i.test(path)),
  async *read(file, { times, members, note, skip }) {
    // One export has one style, so a line in another was pasted into a message.
    let style: RegExp | undefined;
    let doubtful = 0;
    const [knownWords, shapes] = [new Set([""]), new Set<string>()];
    const stampedHead = (text: string, line: number): Head | undefined => {
      style ??= STYLES.find((each) => isReadable(headOf(text, each))) ?? STYLES.find((each) => each.test(text));
      const head = style && headOf(text, style);
      if (!head) return undefined;
      // A stamp in known words, or in numbers alone, is refused below if it is no date.
      const words = head.stamp.replace(/\P{L}/gu, "");
      if (knownWords.has(words) || isReadable(head)) {
        knownWords.add(words);
        shapes.add(head.shape);
        return head;
      }
      // Only words that stand where this phone writes none show that somebody typed the line.
      if (shapes.size === 0 || shapes.has(head.shape)) throw unknownWords(file, line, head);
      doubtful++;
      return undefined;
    };
    const phrases = new Set([await phraseOfMedia(file)]);
    for await (const { where, head, rest } of entriesOf(file, stampedHead, () => skip(PREAMBLE))) {
      const time = times.read(head.stamp, where, "time");
      const [, name = "", first = ""] = /^(.+?)(?::(?:\s|$)|：)(.*)$/s.exec(head.said) ?? [];
      const said = (first + rest)
        .trim()
        .replace(EDITED, "")
        .trim()
        .replace(head.isMarked ? MARKED_AFTER : OMITTED_AFTER, "")
        .replace(MARKS, "")
        .trim();
      const { text, uri } = splitFile(said, phrases, first.startsWith("\u200e"));
      // iOS files a notice under a name, and sets it off with a left-to-right mark.
      const isMarked = first.startsWith("\u200e") && rest.trim() === "" && text === said && !DELETED.test(said);
      if (isNotice(name) || (isMarked && text !== "")) {
        skip("system notices");
        continue;
      }
      const speaker = speakerOf(name);
      const audience = members("", speaker);
      if (DELETED.test(said)) skip("deleted messages");
      else yield { where, message: { speaker, text, time, audience, attachments: uri ? [{ uri }] : undefined } };
    }
    if (doubtful > 0)
      note(`Lines that begin with a time in unknown words were read as part of the message above (${doubtful}).`);
  },
};

function headOf(line: string, style: RegExp): Head | undefined {
  const { reiwa, date, clock = "", before, between = "", after = "", said = "" } = style.exec(line)?.groups ?? {};
  if (!date) return undefined;
  const day = reiwa ? date.replace(/\d+/, (year) => String(REIWA + Number(year))) : date;
  const sides = before === undefined ? [between, after] : [before, `${between} ${after}`];
  const [leading, trailing] = sides.map((words) => ` ${words} `.replace(/[^\p{L}\p{M}]+/gu, " "));
  const time = clock.replace(/\.| ?h ?| min /g, ":").replace(/:(?=\d\b)/g, ":0");
  const stamp = `${day.replace(/[年년月월日일]/g, ".")}${leading}${time}${trailing}`;
  const shape = `${leading !== " "} ${trailing !== " "}`;
  return { stamp: stamp.trim(), shape, said, isMarked: line.startsWith("\u200e[") };
}

function isReadable(head: Head | undefined): boolean {
  return head !== undefined && readSpelling(head.stamp, true) !== undefined;
}

function unknownWords({ name }: TextFile, line: number, { stamp }: Head): Error {
  const fault = `begins with the time ${quote(stamp)}, whose words are not understood`;
  const remedy = "Export the chat again with the phone set to a 24-hour clock or to English";
  const other =
    "If somebody typed the line, join it to the one above; if this is not from WhatsApp, pass --format text";
  return faultAt({ file: name, line }, `${fault}. ${remedy}. ${other}.`);
}

/** What follows the name of a file that WhatsApp itself made. */
async function phraseOfMedia(file: TextFile): Promise<string | undefined> {
  for await (const lines of linesOf(file)) {
    const phrase = MADE_BY_WHATSAPP.exec(lines.join("\n"))?.[1];
    if (phrase) return phrase;
  }
  return undefined;
}

/** Android follows a file's name with a phrase in brackets, as people also do. `phrases` are those that proved to be its own. */
function splitFile(said: string, phrases: Set<unknown>, isMarked: boolean): { text: string; uri?: string } {
  const ios = IOS_FILE.exec(said);
  if (ios) return { text: said.replace(IOS_FILE, "").trim(), uri: ios[1] };
  const [whole = "", uri = "", phrase = "", repeated] = ANDROID_FILE.exec(said) ?? [];
  if (whole && (isMarked || repeated || SAYS_ATTACHED.test(phrase))) phrases.add(phrase);
  return phrases.has(phrase)
    ? { text: said.slice(whole.length).trim(), uri }
    : { text: said.replace(OMITTED, "").trim() };
}

/** In `Ana changed the subject to "Trip: May"`, the colon is inside the quotation marks. */
function isNotice(name: string): boolean {
  return name === "" || name.length > 80 || (name.match(/["“”„«»]/g)?.length ?? 0) % 2 === 1;
}

/** A tilde marks someone who is not in the phone's contacts. */
function speakerOf(name: string): string {
  return name.normalize().replace(MARKS, "").replace(/^~\s/, "").replace(/\s+/g, " ").trim();
}
