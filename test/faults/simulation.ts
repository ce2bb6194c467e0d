/*
 * Drives real engines over one log that misbehaves, and checks them against a simple model.
 *
 *   clients ─► node A ─┐                    each node has its own views, Writer and clock ticks
 *   clients ─► node B ─┼─► faults ─► one embedded log
 *   clients ─► node C ─┘
 *
 * Time is fake and every choice comes from the seed, so a seed that fails goes on failing.
 */
import { deepStrictEqual, ok } from "node:assert";
import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { MinutebookError } from "@minutebook/core";
import { open } from "@minutebook/engine";
import { seededRandom } from "@minutebook/eval";
import { EmbeddedLog } from "@minutebook/log";
import { vi } from "vitest";
import { all, ids, invalidation, message, verdict } from "../support/books.js";

const NODES = 3;
const CLIENTS = 4;
const CALLS = 10;
const RETRIABLE = ["unavailable", "unknown_outcome"];

export async function simulate(seed, folder) {
  const random = seededRandom(seed);
  const world = { random, below: (bound) => Math.floor(random() * bound), faulty: true, faults: new Set(), folder };
  vi.useFakeTimers({ toFake: ["Date", "setTimeout", "clearTimeout", "setInterval", "clearInterval"], now: 1.8e12 });
  const faults = injectFaults(world);
  try {
    mkdirSync(join(folder, "log"));
    return await untilDone(run(world, faults));
  } finally {
    vi.restoreAllMocks();
    vi.useRealTimers();
  }
}

async function untilDone(work) {
  let done = false;
  const finish = () => {
    done = true;
  };
  work.then(finish, finish);
  for (let turn = 0; !done; turn++) {
    ok(turn < 200_000, "the simulation is stuck");
    await setImmediate();
    vi.advanceTimersByTime(5);
  }
  return work;
}

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

function strikes(world, fault, chance) {
  return world.faulty && world.random() < chance && world.faults.add(fault);
}

/** Each handle on the log may be slow, refuse, lose a reply, send twice, or die between any two of its steps. */
function injectFaults(world) {
  const { append, read, end } = EmbeddedLog.prototype;
  const state = { dead: new WeakSet(), stragglers: [] };
  async function step(log) {
    if (strikes(world, "delay", 0.1)) await sleep(world.below(60));
    if (strikes(world, "crash", 0.004)) state.dead.add(log);
    if (state.dead.has(log)) throw new MinutebookError("unknown_outcome", "The node is dead.");
  }
  const guarded = (real) =>
    async function (...args) {
      await step(this);
      if (strikes(world, "unreachable", 0.02)) throw new MinutebookError("unavailable", "The log is unreachable.");
      const result = await real.apply(this, args);
      await step(this);
      return result;
    };
  async function flaky(space, commit) {
    if (strikes(world, "late arrival", 0.05)) {
      state.stragglers.push(sleep(world.below(400)).then(() => append.call(state.courier, space, commit)));
      throw new MinutebookError("unknown_outcome", "The append timed out.");
    }
    if (strikes(world, "repeat", 0.08)) await append.call(this, space, commit);
    const position = await append.call(this, space, commit);
    if (strikes(world, "lost reply", 0.08)) throw new MinutebookError("unknown_outcome", "The reply was lost.");
    return position;
  }
  vi.spyOn(EmbeddedLog.prototype, "append").mockImplementation(guarded(flaky));
  vi.spyOn(EmbeddedLog.prototype, "read").mockImplementation(guarded(read));
  vi.spyOn(EmbeddedLog.prototype, "end").mockImplementation(guarded(end));
  return state;
}

/** A node that starts again when it is found dead, sometimes with its views gone. */
function nodeOf(world, name) {
  const data = join(world.folder, name);
  mkdirSync(data);
  symlinkSync(join(world.folder, "log"), join(data, "log"), "junction");
  const writer = {
    name,
    async write({ messages }) {
      await sleep(world.below(30));
      if (strikes(world, "failing Writer", 0.4)) return "junk";
      return messages.map(({ id, speaker }) => ({
        op: "ADD",
        owner: speaker,
        source: speaker,
        layer: "core",
        text: `${name} saw ${id}`,
        supports: [id],
      }));
    },
  };
  const start = () =>
    open({ data, writer, embedder: "none", writerPauseMs: 40, onNotice() {} }).catch((error) => {
      if (!RETRIABLE.includes(error.code)) throw error;
      return start();
    });
  let book = start();
  return {
    book: () => book,
    restart(dead) {
      book = book.then(async (current) => {
        if (current !== dead) return current;
        await current.close();
        if (strikes(world, "lost views", 0.4)) rmSync(join(data, "views"), { recursive: true });
        return start();
      });
    },
  };
}

/** Sends one batch until it learns the outcome, through whichever node it reaches. */
async function send(world, nodes, events, requires) {
  for (;;) {
    const node = nodes[world.below(NODES)];
    const book = await node.book();
    try {
      return { events, requires, receipts: await book.space("team").append(events, { requires }) };
    } catch (error) {
      if (error.code === "conflict") return { events, requires, isStored: /are stored/.test(error.message) };
      if (!RETRIABLE.includes(error.code)) throw error;
      if (/is dead/.test(error.message)) node.restart(book);
      if (strikes(world, "clock set back", 0.1)) vi.setSystemTime(Date.now() - 3_600_000);
      await sleep(world.below(20));
    }
  }
}

async function client(world, nodes, name) {
  const calls = [];
  for (let call = 0; call < CALLS; call++) {
    const own = message(`${name}-${call}`, name, "Mine.");
    const gate = world.below(3);
    const choices = [
      [[own, message(`${name}-${call}-too`, name, "Also mine.")]],
      // Everyone sends the same event, or a different one under the same id.
      [[own, message(`same-${world.below(4)}`, "Everyone", "The same.")]],
      [[own, message(`contested-${world.below(4)}`, name, "Mine alone.")]],
      [[own], [`gate-${gate}`]],
      call > 3 ? [[invalidation(`close-${gate}`, `gate-${gate}`)]] : [[own]],
    ];
    calls.push(await send(world, nodes, ...choices[world.below(choices.length)]));
  }
  return calls;
}

async function run(world, faults) {
  faults.courier = new EmbeddedLog(join(world.folder, "log"));
  const nodes = Array.from({ length: NODES }, (_, at) => nodeOf(world, `node-${at}`));
  const gates = await send(
    world,
    nodes,
    [0, 1, 2].map((at) => verdict(`gate-${at}`, [`lock@${at}`])),
  );
  const clients = Array.from({ length: CLIENTS }, (_, at) => client(world, nodes, `client-${at}`));
  const calls = [gates, ...(await Promise.all(clients)).flat()];

  world.faulty = false;
  for (const node of nodes) node.restart(await node.book());
  const books = await Promise.all(nodes.map((node) => node.book()));
  await Promise.all(faults.stragglers);
  const spaces = books.map((book) => book.space("team"));
  await Promise.all(spaces.map((space) => space.settled()));
  await Promise.all(spaces.map((space) => space.retryFailed()));
  const events = await all(spaces[0].events());
  checkAgainstModel(events, calls);
  const digest = await spaces[0].digest();
  await books[0].rebuild();
  for (const space of spaces) deepStrictEqual(await space.digest(), digest, "every node reaches one digest");
  await Promise.all([...books, faults.courier].map((each) => each.close()));
  return { faults: world.faults, order: ids(events.filter(({ type }) => type !== "writer_run")) };
}

function checkAgainstModel(events, calls) {
  const stored = new Map(events.map((event) => [event.id, event]));
  deepStrictEqual(stored.size, events.length, "no id is stored twice");
  const acknowledged = new Set();
  for (const { events: sent, requires = [], receipts, isStored } of calls) {
    const closedAt = Math.min(...requires.map((id) => stored.get(id.replace("gate", "close"))?.seq ?? Infinity));
    if (!receipts) {
      const lost = sent.some(({ id, speaker }) => stored.has(id) && stored.get(id).speaker !== speaker);
      ok(lost || closedAt < Infinity, "a conflict has a reason");
      for (const { id } of isStored ? sent : []) {
        ok(stored.get(id)?.seq < closedAt, "what a conflict calls stored was stored before its verdict fell");
        acknowledged.add(id);
      }
      continue;
    }
    for (const [at, { id, seq }] of receipts.entries()) {
      deepStrictEqual(events[seq - 1], { ...events[seq - 1], ...sent[at] }, "an event is where its receipt says");
      ok(seq < closedAt, "no action is recorded after its verdict fell");
      acknowledged.add(id);
    }
  }
  const appended = events.filter(({ type }) => type !== "record" && type !== "writer_run");
  deepStrictEqual(ids(appended).sort(), [...acknowledged].sort(), "nothing of a refused batch is stored");
  const cited = events.flatMap(({ type, supports }) => (type === "record" ? ids(supports) : []));
  deepStrictEqual(
    cited.sort(),
    ids(appended.filter(({ type }) => type === "message")).sort(),
    "each message is noted once",
  );
  const times = events.map(({ recordedAt }) => recordedAt);
  deepStrictEqual(times, times.toSorted(), "the time of recording never goes back");
}
