import type { MessageRow, ReadOptions } from "@minutebook/core";
import type { Space } from "@minutebook/engine";
import { maskMessages, maskRecord, unpackSeqs } from "@minutebook/views";
import type { Label, Part, Trajectory } from "./trajectory.js";

const PAGE = 1000;

/**
 * One trajectory for each channel and audience of a space. No erasure reaches the weights that are trained on it, so it
 * holds only what a Writer would be shown: no secret, nothing retracted or erased, and no word about an erased person.
 */
export async function exportTrajectories(space: Space, part: Part, at: ReadOptions = {}): Promise<Trajectory[]> {
  const read = { ...at, asOf: at.asOf ?? (await space.head()) };
  const lanes = new Map<string, Trajectory>();
  const laneOf = new Map<string, Trajectory>();
  for await (const message of speechOf(space, read)) {
    const { id, speaker, speakerName, text, time, utcOffsetMinutes, channel, audience } = message;
    const key = JSON.stringify([channel, audience && [...new Set([speaker, ...audience])].sort()]);
    const name = [space.name, channel, lanes.size + 1].filter((each) => each !== undefined).join("/");
    const lane = lanes.get(key) ?? { name, part, messages: [], labels: [], questions: [] };
    const replyTo = laneOf.get(message.replyTo ?? "") === lane ? message.replyTo : undefined;
    lane.messages.push({ id, speaker, speakerName, text, time, utcOffsetMinutes, replyTo });
    lanes.set(key, lane);
    laneOf.set(id, lane);
  }

  const speakers = new Map([...lanes.values()].flatMap(({ messages }) => messages.map((m) => [m.id, m.speaker])));
  const placed = new Map<string | undefined, { lane: Trajectory; index: number }>();
  for (const record of (await space.state({ ...read, history: true })).sort((a, b) => a.seq - b.seq)) {
    const { owner, source, layer, text, kind, subject } = record;
    const supports = record.supports.map(({ id }) => id);
    const lane = laneOf.get(supports[0] ?? "");
    // No Writer that reads this lane alone could have written any other record.
    if (!lane || !supports.every((id) => laneOf.get(id) === lane)) continue;
    if (!supports.some((id) => speakers.get(id) === source)) continue;
    const old = placed.get(record.supersedes);
    const updates = old?.lane === lane ? old.index : undefined;
    const label: Label = { owner, source, layer, text, kind, subject, supports, updates };
    placed.set(record.id, { lane, index: lane.labels.push(maskRecord(label)) - 1 });
  }
  return [...lanes.values()].map((lane) => ({ ...lane, messages: maskMessages(lane.messages) }));
}

async function* speechOf(space: Space, read: ReadOptions): AsyncGenerator<MessageRow> {
  const withheld = new Set<number>();
  for await (const event of space.events())
    if (event.type === "erasure") for (const seq of unpackSeqs(event.withheld, event.seq)) withheld.add(seq);
  for (let after: number | undefined = 0; after !== undefined; ) {
    const page: MessageRow[] = await space.messages({ ...read, after, limit: PAGE });
    yield* page.filter(({ kind, seq }) => kind === "speech" && !withheld.has(seq));
    after = page.at(-1)?.seq;
  }
}
