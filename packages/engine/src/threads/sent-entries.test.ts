import { MessageChannel } from "node:worker_threads";
import { expect, it } from "vitest";
import { received } from "./sent-entries.js";

it("takes the offers that continue a batch, and the same ones when the transaction is begun again", () => {
  const { port1, port2 } = new MessageChannel();
  const entries = [[3], [4]];
  const offsets = () => Array.from(received(0, entries, port2), ({ position }) => position.offset);
  for (const offset of [2, 4, 5, 6, 8, 9]) port1.postMessage([offset]);
  expect(offsets()).toEqual([3, 4, 5, 6]);
  port1.postMessage([7]);
  expect(offsets()).toEqual([3, 4, 5, 6, 7]);
  port1.close();
});
