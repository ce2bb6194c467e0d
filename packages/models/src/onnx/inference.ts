// The entry point of the inference process. ONNX Runtime blocks the thread that calls it, and is not safe in worker
// threads, so it gets a process of its own.
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Reply, Request, Spec } from "./protocol.js";

/** The parent sends only what the model of its spec takes. */
interface Job extends Request<never> {
  outputs: unknown[];
}

type Model = (input: never) => Promise<unknown>;

const spec: Spec = JSON.parse(process.argv[2] ?? "{}");
const jobs: Job[] = [];
let working = false;
let model: Promise<Model> | undefined;

async function load(): Promise<Model> {
  const { loadEncoder, loadGraphs } = await import("./sessions.js");
  return "folder" in spec ? loadGraphs(spec) : loadEncoder(spec);
}

/** Takes one text at a time, so that a question waits for one text and never for a whole batch. */
async function work(): Promise<void> {
  working = true;
  model ??= load();
  for (let job = jobs[0]; job; job = jobs.find(({ urgent }) => urgent) ?? jobs[0]) {
    try {
      const run = await model;
      for (const input of job.inputs.slice(job.outputs.length).slice(0, 1)) job.outputs.push(await run(input));
      if (job.outputs.length === job.inputs.length) finish(job, { id: job.id, outputs: job.outputs });
    } catch (error) {
      finish(job, { id: job.id, error: error instanceof Error ? error.message : String(error) });
    }
    await nextTurn();
  }
  working = false;
}

function finish(job: Job, reply: Reply<unknown>): void {
  jobs.splice(jobs.indexOf(job), 1);
  process.send?.(reply, undefined, undefined, () => undefined);
}

process.on("message", (request: Request<never>) => {
  jobs.push({ ...request, outputs: [] });
  if (!working) void work();
});
// The channel closes however the parent ends, even by SIGKILL.
process.on("disconnect", () => process.exit(0));
// Ctrl-C reaches the whole process group. The parent may still want to drain.
process.on("SIGINT", () => undefined);
