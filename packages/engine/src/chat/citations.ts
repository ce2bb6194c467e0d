import { type AnswerResult, type Citation, promptString } from "@minutebook/core";
import { markFor } from "@minutebook/recall";
import { foldText, type Lens, termsOf } from "@minutebook/views";

/** What a context holds, by its mark there. */
export type Shown = Map<string, { id: string; type: Citation["type"]; text: string }>;

// Where nothing marks the end of a word, each character is one.
const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}";
const WORD = new RegExp(`[${UNSPACED}\\p{Extended_Pictographic}]|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}])+`, "gu");

/** `lens` is at the position of the search. What has been erased since is still listed, with no words. */
export function shownIn(lens: Lens, cited: readonly string[]): Shown {
  const shown: Shown = new Map();
  for (const entry of cited.flatMap((id) => lens.find(id) ?? [])) {
    const { id, type } = entry;
    if (type === "verdict") shown.set(id, { id, type, text: lens.eventOf(type, entry)?.claim ?? "" });
    if (type !== "message" && type !== "record") continue;
    shown.set(markFor(lens, entry), { id, type, text: lens.eventOf(type, entry)?.text ?? "" });
  }
  return shown;
}

/** Whole words, in order and with none left out. Case, accents and punctuation aside. "The" alone is no quotation. */
function isQuoteOf(quote: string, text: string): boolean {
  const words = (each: string): string => ` ${(foldText(each).match(WORD) ?? []).join(" ")} `;
  const [part, whole] = [words(quote), words(text)];
  if (part.trim() === "") return quote.trim() !== "" && quote.trim() === text.trim();
  return part === whole || (termsOf(quote).length > 0 && whole.includes(part));
}

/** A citation passes if the model was shown the event, quotes it, and it has not fallen since. */
export function checkCitations(
  claimed: readonly { id: string; quote: string }[],
  shown: Shown,
  stands: (id: string) => boolean,
): Pick<AnswerResult, "citations" | "rejected"> {
  const citations = new Map<string, Citation>();
  const faults = new Map<string, AnswerResult["rejected"][number]["reason"]>();
  for (const { id: written, quote } of claimed) {
    const mark = shown.has(written) ? written : written.replace(/^\[(.*)\]$/, "$1");
    const item = shown.get(mark) ?? shown.get(`^${mark}`) ?? [...shown.values()].find(({ id }) => id === mark);
    const id = item?.id ?? mark;
    if (!item) faults.set(id, "not_shown");
    else if (!stands(id)) faults.set(id, "withdrawn");
    else if (!isQuoteOf(quote, item.text) && !isQuoteOf(quote, promptString(item.text))) faults.set(id, "misquoted");
    else if (!citations.has(id)) citations.set(id, { id, type: item.type, quote });
  }
  return { citations: [...citations.values()], rejected: [...faults].map(([id, reason]) => ({ id, reason })) };
}
