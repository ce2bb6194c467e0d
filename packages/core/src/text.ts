// Control characters, line separators, and the marks that reorder text on screen.
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;
const NAMED: Readonly<Record<string, string>> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** Users' text as one line that cannot move a cursor, colour a terminal or start a line of its own in a prompt. */
export function oneLine(text: string): string {
  return text.replace(UNPRINTABLE, (char) => NAMED[char] ?? `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** A user's value inside an error message. */
export function quote(text: string): string {
  return `"${oneLine(text.length > 80 ? `${text.slice(0, 80)}…` : text)}"`;
}

/** The form in which names are compared when letter case is not to matter. */
export function foldName(name: string): string {
  return name.normalize("NFKC").toLowerCase().trim();
}

/** Users' text as a JSON string for a model's prompt, cut at `chars`. */
export function promptString(text: string, chars = Infinity): string {
  return withoutTurnMarks(oneLine(JSON.stringify(text.length > chars ? `${text.slice(0, chars)}…` : text)));
}

const TAG_START = /<(?=[|｜]| ?\/ ?[A-Za-z_]|[A-Za-z_][\w:.-]{0,64}[ /\\>])/g;
const BRACKET_START = /\[(?=\/?g?[A-Z_]{4,64}\])/g;

/**
 * Local servers read `<|im_start|>` or `[INST]` as a new turn even inside a message, and a closing tag would end the
 * frame that a prompt puts round memory. A JSON escape hides the mark, and leaves the text that the JSON stands for.
 */
export function withoutTurnMarks(json: string): string {
  return json.replace(TAG_START, "\\u003c").replace(BRACKET_START, "\\u005b");
}

/** The form in which two statements are compared: case, spacing and a closing full stop do not matter. */
export function foldStatement(text: string): string {
  return foldName(text).replace(/\s+/g, " ").replace(/[.!]$/, "");
}

/** The first few, and how many more there are. */
export function some<T>(items: readonly T[], most = 10, show: (item: T) => string = String): string {
  const more = items.length - most;
  return `${items.slice(0, most).map(show).join(", ")}${more > 0 ? ` and ${figure(more)} more` : ""}`;
}

/** 1,200 */
export function figure(number: number): string {
  return number.toLocaleString("en");
}

/** 1,200 messages */
export function count(number: number, noun: string, plural = `${noun}s`): string {
  return `${figure(number)} ${number === 1 ? noun : plural}`;
}
