import {
  type BookRecallOptions,
  type BookRecallResult,
  bookRecallOptionsSchema,
  recallOptionsSchema,
  statementSchema,
  validate,
} from "@minutebook/core";
import { type Options, recallAcross, type Source } from "@minutebook/recall";
import { type Reading, servedByRecall, withReadReceipt } from "../audit/receipts.js";
import type { BookHandle } from "./handle.js";

export async function recallMany(book: BookHandle, text: string, input: BookRecallOptions): Promise<BookRecallResult> {
  const question = validate(statementSchema, text, "The question");
  const { spaces, ...options } = validate(bookRecallOptionsSchema, input, "Options");
  const positions = new Map(
    spaces.map((each) => (typeof each === "string" ? [each, undefined] : [each.space, each.asOf])),
  );
  const handles = Array.from(positions.keys(), (space) => book.served(space));
  const { embedding } = book.services;

  // Each space's read encloses those of the spaces after it, so that each can refuse, or log its receipt, as it does alone.
  const readFrom = async (sources: Source[], parsed: Options): Promise<BookRecallResult> => {
    const at = sources.length;
    const handle = handles[at];
    if (!handle) return recallAcross(sources, question, parsed);
    const own = { ...options, asOf: positions.get(handle.space) ?? options.asOf };
    const read = { question, schema: recallOptionsSchema, input: own };
    const { receipt, ...result } = await withReadReceipt(handle, readingOf(at), read, (lens, bounded) =>
      readFrom([...sources, { lens, byMeaning: embedding && ((asked) => embedding.compare(lens, asked)) }], bounded),
    );
    return {
      ...result,
      spaces: result.spaces.map((each, index) => (index === at && receipt ? { ...each, receipt } : each)),
    };
  };
  return readFrom([], options);
}

/** A receipt holds its own space's lines alone. Another's words would be out of reach of that one's erasures. */
function readingOf(at: number): Reading<BookRecallResult> {
  return {
    read: "recall",
    servedBy({ spaces, cited, messages, records, rows, verdicts, withdrawn }) {
      const own = <T extends { space: string }>(items: T[]): T[] =>
        items.filter(({ space }) => space === spaces[at]?.space);
      return servedByRecall({
        cited: own(cited).map(({ id }) => id),
        messages: own(messages),
        records: own(records),
        rows: own(rows),
        verdicts: own(verdicts),
        withdrawn: own(withdrawn),
      });
    },
    contextOf({ spaces, context }) {
      const label = `${spaces[at]?.label}#`;
      const lines = context.split("\n").filter((line) => line.startsWith(`[${label}`));
      return lines.join("\n").replaceAll(label, "");
    },
  };
}
