import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { expect, it, onTestFinished } from "vitest";
import { ids, message, record, verdict } from "../support/books.js";
import { jsonLines, shell } from "../support/cli.js";
import { newServer } from "../support/servers.js";

const EVENTS = [
  message("m1", "Bo", "I'll add the index by Thursday."),
  record("old", "Bo", "Bo adds the index.", ["m1"], { kind: "commitment", subject: "index", due: "2026-03-05" }),
  verdict("v1", ["m1"]),
  verdict("v2", ["m1"]),
  message("m2", "Bo", "It may slip."),
  record("new", "Bo", "It may slip.", ["m2"]),
  { type: "link", between: ["old", "new"], relation: "outdates", withdraws: true },
];

/** Each does the five things to a space that holds `EVENTS`. */
const FACES = {
  async client({ client }) {
    const space = client.space("team");
    return {
      confirm: (id) => space.confirmVerdict(id),
      link: (replaces) => space[replaces ? "confirmLink" : "rejectLink"]("old", "new"),
      close: (id) => space.correctRecord(id, { progress: "done" }),
      remove: (id) => space.removeRecord(id),
    };
  },
  async MCP({ url }) {
    const client = new Client({ name: "test", version: "1" });
    onTestFinished(() => client.close());
    await client.connect(new StreamableHTTPClientTransport(new URL(`${url}/v1/spaces/team/mcp`)));
    const call = (name, args) => client.callTool({ name, arguments: args });
    return {
      confirm: (id) => call("confirm_verdict", { id }),
      link: (replaces) => call("judge_link", { older: "old", newer: "new", replaces }),
      close: (id) => call("correct_record", { id, progress: "done" }),
      remove: (id) => call("correct_record", { id, remove: true }),
    };
  },
  async "command line"({ data }) {
    const run = (args) => shell().text(`${args} --space team --data ${data}`);
    expect(await run("state --kind commitment")).toMatch(
      /\(commitment, open, due 2026-03-05, about index, .*\) {2}\[m1\] {2}old\n +perhaps outdated by new\n/,
    );
    return {
      confirm: (id) => run(`confirm ${id}`),
      link: (replaces) => run(`link old new${replaces ? "" : " --reject"}`),
      close: (id) => run(`correct ${id} --progress done`),
      remove: (id) => run(`remove ${id}`),
    };
  },
};

it.each(Object.keys(FACES))("confirms, rejects, corrects and removes through the %s", async (name) => {
  const server = await newServer();
  const { space } = server;
  await space.append(EVENTS);
  const face = await FACES[name](server);
  const standing = async () => [ids(await space.state()), ids(await space.verdicts({ status: "valid" }))];
  await face.confirm("v1");
  await face.link(true);
  expect(await standing()).toEqual([["new"], ["v1"]]);
  await face.link(false);
  await face.remove("new");
  expect(await standing()).toEqual([["old"], ["v1", "v2"]]);
  await face.close("old");
  expect(await space.state()).toMatchObject([{ progress: "done", due: "2026-03-05", supersedes: "old" }]);
});

it("the check command first reads what was appended without waiting", async () => {
  const { run, text } = shell();
  const said = [
    message("m1", "Bo", "I live in Leeds."),
    verdict("v1", ["m1"]),
    message("m2", "Bo", "I moved to York."),
  ];
  await text("append - --no-wait", { input: jsonLines(said) });
  expect(await run("check v1 --writer rules")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('v1 → m1: superseded by m2: Bo later said: "I moved to York."'),
  });
});
