// How long a brief takes among 100,000 messages, as a multiple of one among 1,000.
// Usage: npm run bench:brief
import type { EventInput, Space } from "@minutebook/engine";
import { withStore } from "@minutebook/eval";

const [SIZES, PEOPLE, ROUNDS, BAR] = [[1000, 100_000], 5, 60, 2];
const BATCH = 500;
const INSTRUCTION = "Always answer in German";

/**
 * Every fourth message has a record. Promises are made and kept, and one instruction keeps changing, so that what is
 * current lies ever deeper under what is not. Each person's first words are an instruction that holds to the end.
 */
function eventsAt(at: number): EventInput[] {
  const [speaker, step] = [`P${at % PEOPLE}`, Math.floor(at / (4 * PEOPLE))];
  const before = `r${at - 4 * PEOPLE}`;
  const [text, traits] = (
    [
      [`Ticket ${at} is with me`, { kind: "fact" }],
      [`I will send report ${at}`, { kind: "commitment" }],
      [`Report ${at} has gone out`, { kind: "commitment", progress: "done", supersedes: before }],
      [
        `Keep answers under ${at} words`,
        { kind: "instruction", supersedes: step > 4 ? `r${at - 16 * PEOPLE}` : undefined },
      ],
    ] as const
  )[step % 4] as [string, object];
  const said = step === 0 ? INSTRUCTION : text;
  const time = new Date(Date.UTC(2020, 0) + at * 600_000).toISOString();
  const message: EventInput = { type: "message", id: `m${at}`, speaker, text: said, time };
  if (at % (4 * PEOPLE) >= PEOPLE) return [{ ...message, text: `Small talk ${at % 97}` }];
  const record = { id: `r${at}`, owner: speaker, source: speaker, text: said, supports: [{ id: `m${at}` }] };
  return [message, { type: "record", layer: "core", ...record, ...(step === 0 ? { kind: "instruction" } : traits) }];
}

async function fill(space: Space, size: number): Promise<Space> {
  for (let from = 0; from < size; from += BATCH) {
    await space.append(Array.from({ length: BATCH }, (_, at) => eventsAt(from + at)).flat());
  }
  return space;
}

await withStore({ embedder: "none", writer: "none" }, async (book) => {
  const spaces: Space[] = [];
  for (const size of SIZES) spaces.push(await fill(book.space(`of-${size}`), size));
  for (const about of ["P1", "GROUP"]) {
    const timings = spaces.map((): number[] => []);
    // Interleaved, so that other load falls on both alike.
    for (let round = 0; round < ROUNDS; round++) {
      for (const [at, space] of spaces.entries()) {
        const start = performance.now();
        const { context } = await space.brief({ about, viewer: "P1" });
        timings[at]?.push(performance.now() - start);
        if (about === "P1" && !context.includes(INSTRUCTION)) throw new Error("The brief has lost an old instruction.");
      }
    }
    const [small = 0, large = 0] = timings.map((each) => each.sort((a, b) => a - b)[ROUNDS >> 1]);
    const figures = `${small.toFixed(1)} ms among ${SIZES[0]} messages and ${large.toFixed(1)} ms among ${SIZES[1]}`;
    console.log(`A brief about ${about} takes ${figures}: ${(large / small).toFixed(1)} times. The bar is ${BAR}.`);
    if (large / small > BAR) process.exitCode = 1;
  }
});
