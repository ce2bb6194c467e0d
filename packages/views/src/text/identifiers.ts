import { termsOf } from "./terms.js";

// Latin-1 and Cyrillic, by fixed ranges for the reason that scripts.ts gives.
const UPPER = "A-Z\\u00c0-\\u00d6\\u00d8-\\u00de\\u0400-\\u042f";
const LOWER = "a-z\\u00df-\\u00f6\\u00f8-\\u00ff\\u0430-\\u045f";
const IN_NAME = `[${UPPER}${LOWER}\\d_]`;
/** A word with an underscore, or with a capital after its start. */
const NAME = new RegExp(`(?<!${IN_NAME})(?:_|${IN_NAME}+?[${UPPER}_])${IN_NAME}*`, "g");
/** Where a word starts inside a name: in "getUser", "utf8Decode" and "HTTPServer", but not in "URLs". */
const HUMP = new RegExp(`(?<=[${LOWER}])(?=[${UPPER}])|(?<=[${UPPER}\\d])(?=[${UPPER}][${LOWER}]{2})`, "g");
/** An underscore or a hump. It looks for the capital first, which is the rare part. */
const SIGN = new RegExp(`_|[${UPPER}](?:(?<=[${LOWER}].)|(?<=[${UPPER}\\d].)[${LOWER}])`);
/** Anything longer is data, such as base64. */
const LONGEST = 100;

/**
 * What `termsOf` does not give of a text's identifiers: the words of one in camelCase, and one in snake_case as a whole.
 * So every spelling of a name is found by its words, and by any other spelling.
 */
export function identifierTermsOf(text: string): string[] {
  if (!SIGN.test(text)) return [];
  const names = (text.match(NAME) ?? []).filter((name) => name.length <= LONGEST && SIGN.test(name));
  return names.flatMap((name) => {
    const parts = name.split("_").filter(Boolean);
    const words = parts.map((part) => part.split(HUMP)).filter(({ length }) => length > 1);
    return termsOf([...words.flat(), parts.length > 1 ? parts.join("") : ""].join(" "));
  });
}
