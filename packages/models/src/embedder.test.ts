import { expect, test } from "vitest";
import { embedChecked } from "./embedder.js";

const replying = (reply) => embedChecked({ model: "mine", embed: async () => reply }, ["a", "b"], "passage");

test("takes plain arrays", async () => {
  expect(await replying([[1], [2]])).toEqual([Float32Array.of(1), Float32Array.of(2)]);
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
