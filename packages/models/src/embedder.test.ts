import { expect, test } from "vitest";
import { embedChecked } from "./embedder.js";

const replying = (reply) => embedChecked({ model: "mine", embed: async () => reply }, ["a", "b"], "passage");

test("takes plain arrays", async () => {
  expect(await replying([[1], [2]])).toEqual([1, 2].map((value) => ({ vector: Float32Array.of(value), tokens: [] })));
});

test.each([
  [undefined, "one vector for each"],
  [[[1]], "one vector for each"],
  [[[1], [1, 2]], "one length"],
  [[[], []], "one length"],
  [[null, null], "one length"],
  [[[1], [Number.NaN]], "finite"],
])("refuses %j", async (reply, fault) => {
  await expect(replying(reply)).rejects.toThrow(fault);
});
