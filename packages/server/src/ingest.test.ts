import { HeldElsewhere } from "@minutebook/core";
import { expect, it } from "vitest";
import { problemOf } from "./http/problem.js";
import { importLines, ingest } from "./ingest.js";

it("tells the sender of a stream which node holds its space", async () => {
  const refuse = () => Promise.reject(new HeldElsewhere("team", { partition: 2, node: "http://b:7410" }));
  const space = { append: refuse, import: refuse };
  const lines = [{ value: {}, bytes: 2 }];
  for (const sent of [ingest(space, lines, {}), importLines(space, lines, {})].map((each) => each.catch(problemOf))) {
    expect(await sent).toMatchObject({ status: 421, partition: 2, node: "http://b:7410", stored: 0 });
  }
});
