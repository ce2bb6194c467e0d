// The graph here is a table of each word's logits, run by the real ONNX Runtime. It stands in for a trained reader.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { scratch } from "../../../../test/support/needs.js";
import { extractiveReader } from "./readers.js";

const WORDS = ["[UNK]", "[CLS]", "[SEP]", "north", "Os", "##lo"];

const varint = (n) => (n < 128 ? [n] : [(n % 128) + 128, ...varint(n >> 7)]);
/** A field of a protocol buffer: a whole number, a text, or the bytes of other fields. */
function field(number, ...parts) {
  if (typeof parts[0] === "number") return [number << 3, ...varint(parts[0])];
  const bytes = parts.flatMap((part) => [...Buffer.from(part)]);
  return [(number << 3) | 2, ...varint(bytes.length), ...bytes];
}

function graphOf(logits) {
  const value = (number, name, type) => field(number, field(1, name), field(2, field(1, field(1, type))));
  const lookUps = Object.entries(logits).flatMap(([name, values]) => [
    field(1, field(1, `${name} table`), field(1, "input_ids"), field(2, name), field(4, "Gather")),
    field(
      5,
      field(1, values.length),
      field(2, 1),
      field(8, `${name} table`),
      field(9, Float32Array.from(values).buffer),
    ),
    value(12, name, 1),
  ]);
  const graph = field(7, ...lookUps, field(2, "reader"), value(11, "input_ids", 7), value(11, "attention_mask", 7));
  return Buffer.from([...field(1, 8), ...graph, ...field(8, field(2, 17))]);
}

it("points at the likeliest span of the text, in whole words, also past the first window", async () => {
  const folder = scratch();
  const vocab = Object.fromEntries(WORDS.map((word, id) => [word, id]));
  const tokenizer = {
    added_tokens: [],
    normalizer: null,
    decoder: null,
    pre_tokenizer: { type: "BertPreTokenizer" },
    post_processor: { type: "BertProcessing", cls: ["[CLS]", 1], sep: ["[SEP]", 2] },
    model: { type: "WordPiece", unk_token: "[UNK]", continuing_subword_prefix: "##", vocab },
  };
  writeFileSync(join(folder, "tokenizer.json"), JSON.stringify(tokenizer));
  writeFileSync(
    join(folder, "model.onnx"),
    graphOf({ start_logits: [0, 9, 0, 5, 0, 0], end_logits: [0, 9, 0, 0, 5, 0] }),
  );
  const reader = await extractiveReader(folder);
  onTestFinished(() => reader.close());

  for (const words of [0, 503, 1500]) {
    expect(await reader.answer("Where in Oslo?", `${"so ".repeat(words)}I live in north Oslo now.`)).toBe("north Oslo");
  }
  expect(await reader.answer("Is it north Oslo?", "")).toBe("");
});
