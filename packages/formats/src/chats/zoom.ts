// What Zoom saves of a meeting: its chat, from the program or with a recording, and its captions.
import { entriesOf, PREAMBLE } from "../chat/entries.js";
import type { ChatFormat } from "../chat/format.js";
import { quoted } from "../chat/quote.js";

const STAMP = String.raw`(?<stamp>(?:\d{4}-\d\d-\d\d )?\d\d?:\d\d:\d\d)`;
const TO = String.raw`\s(?:to|an|a|à|para|aan)\s`;
const HEADS = [
  String.raw`${STAMP}\s+(?:From|(?:Von|De|Da|Van)(?=\s\s|[^:]{1,200}${TO}))\s(?<speaker>[^:]{1,200}?)(?:${TO}(?![^:]*\sto\s)(?<to>[^:]{1,200}))?:(?<text>.*)`,
  String.raw`${STAMP}\t(?<speaker>[^:\t]{1,200}):\t(?<text>.*)`,
  String.raw`\[(?<speaker>[^\]]{1,200})\] ${STAMP}`,
].map((head) => new RegExp(`^${head}$`, "is"));
const EVERYONE = /^(?:every(?:one|body)|all\b(?! panelists$)|alle\b|todos|tout le monde|tous|tutti|iedereen)/i;
const REACTION = /^(?:Reacted to ["“].*["”] with \S+|Removed an? \S+ (?:reaction )?from ["“].*["”])$/s;

export const zoom: ChatFormat = {
  name: "zoom",
  recognises: ({ lines }) => lines.slice(0, 3).some(headOf),
  async *read(file, { times, members, note, skip }) {
    for await (const { where, head, rest } of entriesOf(file, headOf, () => skip(PREAMBLE))) {
      const [speaker, to] = [head.speaker?.trim(), head.to?.replace(/\([^()]*\)\s*$/, "").trim()];
      // Whoever is named in place of "Everyone" got a direct message, whatever the language calls that.
      const isDirect = to !== undefined && (!EVERYONE.test(to) || /\((?!in )[^()]*\)\s*$/i.test(head.to ?? ""));
      const meeting = members("", speaker);
      const text = `${head.text ?? ""}${rest}`
        .replace(/^\t/gm, "")
        .trim()
        .replace(/^Replying\sto\s["“](.{0,200}?)["”]:?$/ms, (_, words: string) => quoted(words));
      if (REACTION.test(text.replace(/\s/g, " "))) skip("reactions");
      else {
        const isDated = head.stamp?.includes("-");
        if (!isDated) note('Times of day with no date were kept in the metadata, as "at".');
        const when = isDated ? { time: times.read(head.stamp, where, "time") } : { metadata: { at: head.stamp } };
        yield { where, message: { speaker, text, ...when, audience: isDirect ? [to] : meeting } };
      }
    }
  },
};

function headOf(line: string): Record<string, string | undefined> | undefined {
  return HEADS.map((head) => head.exec(line)?.groups).find(Boolean);
}
