// The built server on loopback, beside a bare one that only puts into LMDB. Exits 1 if a bar is missed.
// With --quick it only shows that the benchmark works, and judges no bar.
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, cpus, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { appendRate, newWriter, subscribe, type Target } from "./service/load.js";

const { quick = false } = parseArgs({ options: { quick: { type: "boolean" } } }).values;
const WRITERS = 64;
const ROUNDS = quick ? 1 : 5;
const ROUND_MS = quick ? 300 : 2000;
const SUBSCRIBERS = 200;
const FEED = quick ? { perSecond: 100, seconds: 1 } : { perSecond: 500, seconds: 8 };

const folder = mkdtempSync(join(tmpdir(), "minutebook-bench-"));
const children: ChildProcess[] = [];

async function start(args: string[], key: string): Promise<Target> {
  const child = spawn(process.execPath, args, { stdio: ["ignore", "pipe", "inherit"] });
  children.push(child);
  const [line] = await once(child.stdout, "data");
  return { port: Number(/:(\d+)\s*$/.exec(String(line))?.[1]), key };
}

async function commitsPerSync({ port, key }: Target): Promise<number> {
  const response = await fetch(`http://127.0.0.1:${port}/metrics`, { headers: { authorization: `Bearer ${key}` } });
  const text = await response.text();
  const total = (name: string): number =>
    Number(new RegExp(`^minutebook_log_${name}_total (\\d+)`, "m").exec(text)?.[1]);
  return total("commits") / total("syncs");
}

/** Appends on a schedule, whatever the server does. Latency runs from when an append was due. */
async function deliveries(target: Target): Promise<{ latencies: Float64Array; delivered: number; behindMs: number }> {
  const count = FEED.perSecond * FEED.seconds;
  const latencies = new Float64Array(count * SUBSCRIBERS);
  const arrivals = Array.from({ length: SUBSCRIBERS }, (): number[] => []);
  const sockets = await Promise.all(
    arrivals.map((times) =>
      subscribe(target, "feed", (seq) => {
        if (times.push(performance.now()) !== seq) throw new Error(`Change ${times.length} had seq ${seq}.`);
      }),
    ),
  );
  const writers = await Promise.all(Array.from({ length: WRITERS }, () => newWriter(target, "feed")));
  const begin = performance.now();
  const dueMs = (n: number): number => begin + (1000 * n) / FEED.perSecond;
  await Promise.all(
    writers.map(async ({ append, close }, first) => {
      for (let n = first; n < count; n += WRITERS) {
        while (performance.now() < dueMs(n)) await sleep(dueMs(n) - performance.now());
        await append(String(n));
      }
      close();
    }),
  );
  for (let waits = 0; waits < 500 && arrivals.some(({ length }) => length < count); waits++) await sleep(10);
  for (const socket of sockets) socket.destroy();

  const headers = { authorization: `Bearer ${target.key}` };
  const log = await fetch(`http://127.0.0.1:${target.port}/v1/spaces/feed/events`, { headers });
  const dueBySeq = ((await log.json()) as { id: string }[]).map(({ id }) => dueMs(Number(id)));
  let delivered = 0;
  for (const times of arrivals)
    for (const [at, time] of times.entries()) latencies[delivered++] = time - (dueBySeq[at] as number);
  const behindMs = Math.max(...arrivals.map((times) => times[count - 1] ?? Infinity)) - dueMs(count - 1);
  return { latencies: latencies.subarray(0, delivered).sort(), delivered: delivered / latencies.length, behindMs };
}

const quantile = (sorted: ArrayLike<number>, share: number): number =>
  sorted[Math.floor(share * (sorted.length - 1))] as number;
const median = (values: number[]): number =>
  quantile(
    values.toSorted((a, b) => a - b),
    0.5,
  );

function report(label: string, figure: string, bar?: string, isMet?: boolean): void {
  const verdict = bar && !quick ? `${bar}: ${isMet ? "met" : "MISSED"}` : "";
  if (verdict && !isMet) process.exitCode = 1;
  console.log(`${label.padEnd(52)}${figure.padEnd(28)}${verdict}`.trimEnd());
}

try {
  console.log(
    `${availableParallelism()} × ${cpus()[0]?.model}, Node ${process.versions.node}, load ${loadavg()[0]?.toFixed(1)}`,
  );
  const cli = ["dist/cli.js", "--data", join(folder, "store"), "--embedder", "none", "--writer", "none"];
  const create = [...cli, "keys", "create", "--role", "admin", "--all-spaces"];
  const key = execFileSync(process.execPath, create, { encoding: "utf8", stdio: "pipe" }).trim();
  const ours = await start([...cli, "serve", "--port", "0", "--rate-limit", "1000000", "--log-level", "warn"], key);
  const bare = await start(["bench/service/bare.mjs", join(folder, "bare")], key);

  // The two take turns, so that a change in the machine's load falls on both. The first round only warms them up.
  const rounds: { ours: number; bare: number }[] = [];
  for (let round = 0; round <= ROUNDS; round++) {
    const rates = { bare: await appendRate(bare, WRITERS, ROUND_MS), ours: await appendRate(ours, WRITERS, ROUND_MS) };
    if (round > 0) rounds.push(rates);
  }
  const ratios = rounds.map((rates) => rates.ours / rates.bare);
  const range = `${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)}`;
  const shared = await commitsPerSync(ours);
  report(`Appends a second, ${WRITERS} writers: bare server`, median(rounds.map(({ bare }) => bare)).toFixed(0));
  report(`Appends a second, ${WRITERS} writers: Minutebook`, median(rounds.map(({ ours }) => ours)).toFixed(0));
  report(
    "Ratio, median of the rounds",
    `${median(ratios).toFixed(2)} (${range})`,
    "0.19 or more",
    median(ratios) >= 0.19,
  );
  report("Commits a sync", shared.toFixed(1), "8 or more", shared >= 8);

  const { latencies, delivered, behindMs } = await deliveries(ours);
  const behind = behindMs / (1000 * FEED.seconds);
  const shown = [0.5, 0.99, 1].map((share) => quantile(latencies, share).toFixed(1)).join(" / ");
  report(
    `Delivered to ${SUBSCRIBERS} subscribers, ${FEED.perSecond} appends a second`,
    `${100 * delivered}%`,
    "all",
    delivered === 1,
  );
  report("Last delivery's delay, as a share of the run", behind.toFixed(3), "0.05 or less", behind <= 0.05);
  report("Append to delivery, ms: median / 99th / worst", shown);
} finally {
  const running = children.filter(({ exitCode, signalCode }) => exitCode === null && signalCode === null);
  await Promise.all(running.map((child) => child.kill() && once(child, "exit")));
  rmSync(folder, { recursive: true, force: true });
}
