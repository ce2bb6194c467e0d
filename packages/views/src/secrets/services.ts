import { rules } from "@secretlint/secretlint-rule-preset-recommend";

export type Span = readonly [start: number, end: number];

interface Scanner {
  meta: { id: string };
  create(context: object, options: object): { file?(source: object): unknown };
}

/** Every such secret holds one, and little talk does. The rules cost many times as much as this test. */
const LONG_WORD = /\S{16}/;

let found: Span[] = [];

// The rules are run without secretlint's core, which keeps timings of every call for as long as the process lives. Its
// filter is left out too, or a message could switch the scan off with a comment.
const context = { createTranslator: () => () => ({}), report: ({ range }: { range: Span }) => found.push(range) };
const SCANS = (rules as unknown as Scanner[])
  .filter(({ meta }) => !meta.id.endsWith("filter-comments"))
  .map((rule) => rule.create(context, { enableIDScanRule: true }));

/** The keys and tokens of well-known services, private keys, and addresses of databases with a password. */
export function serviceSecrets(content: string): Span[] {
  if (!LONG_WORD.test(content)) return [];
  found = [];
  for (const scan of SCANS) scan.file?.({ content });
  return found;
}
