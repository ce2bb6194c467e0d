// Characters are classed by fixed ranges. `\p{L}` and `Intl.Segmenter` change with each Unicode release, and two
// nodes that cut one text differently would give different scores for the same log.

/** Han, kana, Hangul, Thai, Lao, Myanmar and Khmer: written without spaces, or with endings joined on. */
const UNSPACED =
  "\\u0e01-\\u0e3e\\u0e40-\\u0e4e\\u0e80-\\u0ecf\\u1000-\\u1049\\u1050-\\u109f\\u1780-\\u17d3\\u3005-\\u3007" +
  "\\u3041-\\u30fa\\u30fc-\\u30ff\\u3400-\\u4dbf\\u4e00-\\u9fff\\uac00-\\ud7a3\\uf900-\\ufaff\\u{20000}-\\u{3ffff}";

/** Pictographs, without the skin tones. */
const EMOJI =
  "\\u231a-\\u23ff\\u2600-\\u27bf\\u2b00-\\u2bff\\u{1f000}-\\u{1f1e5}\\u{1f200}-\\u{1f3fa}\\u{1f400}-\\u{1faff}";
const FLAG = "[\\u{1f1e6}-\\u{1f1ff}]{2}";

/** The letters, marks and digits of every script that puts spaces between words. */
const SPACED =
  "a-z0-9\\u00c0-\\u00d6\\u00d8-\\u00f6\\u00f8-\\u02af\\u0370-\\u037d\\u0388-\\u0559\\u0560-\\u0588\\u05d0-\\u05f2" +
  "\\u0620-\\u0669\\u066e-\\u06d3\\u06d5-\\u06ff\\u0710-\\u0963\\u0966-\\u0dff\\u0f40-\\u0fbc\\u10a0-\\u135f" +
  "\\u1380-\\u167f\\u1820-\\u1fff\\u2c00-\\u2dff\\ua000-\\uabff\\u{10000}-\\u{1cfff}\\u{1e000}-\\u{1efff}";

/** Group 1 is a run of an unspaced script, group 2 an emoji. Any other match is a word. */
export const TOKEN = new RegExp(
  `([${UNSPACED}]+)|(${FLAG}|[${EMOJI}])|\\d+(?:\\.\\d+)+|[${SPACED}]+(?:'[a-z]+)*`,
  "gu",
);

// Accents, Hebrew and Arabic vowel marks, the Arabic stretch, and marks that only steer rendering.
const IGNORED = /[\u0300-\u036f]|[\u0591-\u05bd\u05bf-\u05c7]|[\u064b-\u065f\u0670]|[\u00ad\u0640\u200c\u2060]|\u200d/g;
const VARIANTS: Readonly<Record<string, string>> = {
  "’": "'",
  ß: "ss",
  æ: "ae",
  œ: "oe",
  ø: "o",
  ł: "l",
  đ: "d",
  ı: "i",
  ς: "σ",
  ى: "ي",
  ی: "ي",
  ک: "ك",
  ة: "ه",
};
const VARIANT = new RegExp(`[${Object.keys(VARIANTS).join("")}]`, "g");
export const NOT_ASCII = /[\u0080-\uffff]/;
/** Most English is ASCII but for its quotes, dashes and pounds, which normalising leaves as they are. */
const BEYOND_QUOTES = /[^\0-\x7f‘’“”–—£]/;
const EASTERN_DIGIT = /[\u0660-\u0669\u06f0-\u06f9]/g;

/** Lower case, with no accents and one spelling for letters that have several. */
export function fold(text: string): string {
  if (!BEYOND_QUOTES.test(text)) return text.toLowerCase().replaceAll("’", "'");
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(IGNORED, "")
    .normalize("NFC")
    .replace(VARIANT, (char) => VARIANTS[char] ?? char)
    .replace(EASTERN_DIGIT, (digit) => String(digit.charCodeAt(0) & 15));
}

const ARABIC_ARTICLE = /^(?:[وبكف]?ال|لل)(?=...)/;

/** Arabic joins "the", and a preposition before it, to the noun. */
export function withoutArticle(word: string): string {
  return word.replace(ARABIC_ARTICLE, "");
}

/** Each pair of neighbours. A Han character or a Hangul syllable can be a word by itself, so it is a term too. */
export function pushGrams(run: string, terms: string[]): void {
  let previous = "";
  for (const char of run) {
    if (previous) terms.push(previous + char);
    if (char >= "\u3400" || run.length === 1) terms.push(char);
    previous = char;
  }
}
