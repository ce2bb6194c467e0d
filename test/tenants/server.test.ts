import { request as httpRequest } from "node:http";
import { expect, it, onTestFinished } from "vitest";
import { newServer, request } from "../support/servers.js";

const keysFor = ({ book }) =>
  Promise.all(["a", "b"].map(async (name) => (await book.keys.create({ role: "writer", spaces: [name] })).secret));

it("leaves feed slots for others when one key opens all that it can", async () => {
  const server = await newServer({ maxSubscribers: 8 });
  const [greedy, other] = await keysFor(server);
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  const open = [];
  const follow = async (space, key) => {
    const init = { headers: { authorization: `Bearer ${key}` }, signal: stop.signal };
    open.push(await fetch(`${server.url}/v1/spaces/${space}/changes?view=verbatim`, init));
    return open.at(-1).status;
  };
  const statuses = [];
  for (let at = 0; at < 8; at++) statuses.push(await follow("a", greedy));
  expect(statuses).toEqual([200, 200, 200, 200, 429, 429, 429, 429]);
  expect(await follow("b", other)).toBe(200);
});

it("leaves room for others' bodies when one key sends many and ends none", async () => {
  const server = await newServer();
  const [greedy, other] = await keysFor(server);
  const part = Buffer.alloc(3_900_000, " ");
  let refused = 0;
  for (let at = 0; at < 33; at++) {
    const headers = { authorization: `Bearer ${greedy}`, "content-type": "application/json" };
    const call = httpRequest(`${server.url}/v1/spaces/a/events`, { method: "POST", headers }, () => refused++);
    onTestFinished(() => void call.destroy());
    await new Promise((sent) => call.on("error", sent).write(part, sent));
  }
  await expect.poll(() => refused, { timeout: 20_000 }).toBeGreaterThanOrEqual(16);
  const body = `${part}${JSON.stringify({ events: [{ type: "message", speaker: "Bo", text: "Hi." }] })}`;
  expect((await request(`${server.url}/v1/spaces/b/events`, { key: other, body })).status).toBe(200);
});
