import { expect, it } from "vitest";
import { runNode } from "../support/cli.js";

it("the three-agent example stops the third agent once Ana has taken her approval back", async () => {
  const { status, stdout, stderr } = await runNode(["examples/three-agents.mjs"]);
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  expect(stdout.trim().split("\n")).toEqual([
    "Ana       Release 12 is approved, go ahead.",
    'reviewer  recorded "Release 12 may ship": valid',
    "deployer  shipped to staging",
    "Ana       Actually, hold release 12, it charges customers twice.",
    "helpdesk  Understood.",
    'deployer  stopped before production: Ana later said: "Actually, hold release 12, it charges customers twice."',
    "",
    "Actions in the log: ship release 12 to staging",
  ]);
});
