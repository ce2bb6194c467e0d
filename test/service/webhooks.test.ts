import { createHmac } from "node:crypto";
import { once } from "node:events";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { readWebhooks, serve } from "@minutebook/server";
import { expect, it, onTestFinished, vi } from "vitest";
import { ids, invalidation, message, newBook } from "../support/books.js";
import { scratch } from "../support/needs.js";
import { PATIENT, spawnServer } from "../support/servers.js";

const SECRET = Buffer.alloc(32, 7);
const env = { HOOK_SECRET: `whsec_${SECRET.toString("base64")}` };

/** Answers with each of `statuses` in turn, and then with 204. A status of 0 is no answer. */
async function newReceiver(statuses, headers = {}) {
  const posts = [];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const status = statuses.shift() ?? 204;
    posts.push({ path: request.url, headers: request.headers, body, status, ...JSON.parse(body), atMs: Date.now() });
    if (status > 0) response.writeHead(status, { location: "/elsewhere", ...headers }).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { posts, url: `http://127.0.0.1:${server.address().port}/hook` };
}

function saved(hooks) {
  const file = join(scratch(), "webhooks.json");
  writeFileSync(file, typeof hooks === "string" ? hooks : JSON.stringify(hooks));
  return file;
}

const hook = (url, fields) => ({ name: "crm", url, secretEnv: "HOOK_SECRET", view: "verbatim", prefix: "", ...fields });

it("delivers signed changes at least once, with backoff, through refusals and a kill", async () => {
  const statuses = [500, 307, 404];
  const { posts, url } = await newReceiver(statuses);
  const { data, space } = await newBook();
  await space.append([message("m1", "Ana", "Zyxqwv")]);
  const settings = { data, env, args: ["--webhooks", saved([hook(`${url}?token=Qwvzyx`)])] };
  const first = await spawnServer(settings);
  await vi.waitFor(() => expect(posts).toHaveLength(4), PATIENT);
  expect(posts[3].changes.map(({ op }) => op)).toEqual(["upsert", "snapshot_end"]);
  expect(new Set(posts.map(({ headers }) => headers["webhook-id"])).size).toBe(1);
  expect(posts[3].atMs - posts[2].atMs).toBeGreaterThanOrEqual(700);
  expect(first.output.stderr).toContain("The receiver answered 307");
  expect(first.output.stderr).not.toMatch(/Zyxqwv|Qwvzyx/);

  statuses.push(0);
  await space.append([message("m2", "Ana", "Unanswered")]);
  await vi.waitFor(() => expect(posts).toHaveLength(5), PATIENT);
  await first.kill();
  await space.append([invalidation("i1", "m1")]);
  const second = await spawnServer(settings);
  await vi.waitFor(() => expect(posts).toHaveLength(6), PATIENT);
  expect(ids(posts[5].changes)).toEqual(["m2", "m1"]);
  expect(await second.kill("SIGTERM")).toBe(0);

  for (const { path, headers, body } of posts) {
    const signed = `${headers["webhook-id"]}.${headers["webhook-timestamp"]}.${body}`;
    expect(headers["webhook-signature"]).toBe(`v1,${createHmac("sha256", SECRET).update(signed).digest("base64")}`);
    expect(path).toBe("/hook?token=Qwvzyx");
  }
});

it("refuses to start on a list that is wrong, or whose feed is not that of its cursor", async () => {
  const { posts, url } = await newReceiver([]);
  for (const [hooks, fault] of [
    ["[{", /not valid JSON/],
    [hook(url), /must be an array/],
    [[hook("file:///tmp/x")], /http or https/],
    [[hook(url, { space: "team" })], /not both/],
    [[hook(url, { name: "../x" })], /small letters/],
    [[hook(url, { secretEnv: "UNSET" })], /secretEnv/],
    [[hook(url), hook(url)], /two webhooks/],
  ]) {
    expect(() => readWebhooks(saved(hooks), env)).toThrow(fault);
  }
  const { book, space } = await newBook();
  const folder = scratch();
  const start = (fields) =>
    serve(book, { port: 0, webhooks: { folder, hooks: readWebhooks(`${saved([hook(url, fields)])}`, env) } });
  await expect(start({ owner: "Bo" })).rejects.toThrow(/cannot be filtered/);
  const server = await start();
  await vi.waitFor(() => expect(posts).toHaveLength(1), PATIENT);
  await space.say("Ana", "Hi");
  await vi.waitFor(() => expect(posts).toHaveLength(2), PATIENT);
  await server.close();
  await expect(start({ viewer: "Bo" })).rejects.toThrow(/followed another/);
});

it("waits as long as Retry-After asks, and stops at 410 until the operator says otherwise", async () => {
  const { posts, url } = await newReceiver([429, 204, 410, 410], { "retry-after": "1" });
  const { book, space } = await newBook();
  const folder = scratch();
  const start = (...hooks) => serve(book, { port: 0, webhooks: { folder, hooks: readWebhooks(saved(hooks), env) } });
  const gone = join(folder, "crm.gone");
  const until = async (count, server) => {
    await vi.waitFor(() => expect(posts).toHaveLength(count), PATIENT);
    return server;
  };
  const first = await until(2, await start(hook(url)));
  expect(posts[1].atMs - posts[0].atMs).toBeGreaterThanOrEqual(1000);
  await space.append([message("m1", "Ana", "Refused")]);
  await vi.waitFor(() => expect(existsSync(gone)).toBe(true), PATIENT);
  await first.close();

  // Another webhook's deliveries show that this one has had its chance.
  const other = await newReceiver([503]);
  const second = await start(hook(url), hook(other.url, { name: "other" }));
  await vi.waitFor(() => expect(other.posts).toHaveLength(2), PATIENT);
  await second.close();
  expect(posts).toHaveLength(3);

  rmSync(gone);
  const third = await until(4, await start(hook(url)));
  await vi.waitFor(() => expect(existsSync(gone)).toBe(true), PATIENT);
  await third.close();
  await (await until(5, await start(hook(`${url}2`)))).close();
  expect(posts.slice(2).map(({ changes }) => ids(changes))).toEqual([["m1"], ["m1"], ["m1"]]);
});
