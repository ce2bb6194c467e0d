/** Three sieves, each dearer than the last: the nearest by meaning, the linker's judge, and the verifier. */
import type { Spoken } from "../quoting/statement.js";
import { areApart, type Judged } from "./decide.js";
import type { Reading, WriterModels } from "./models.js";
import { inOneVoice, type Linkable, pairFeatures } from "./pairs.js";

const NEAREST = 6;
const MOST_SUSPECTS = 3;
const LIKELY_REPEAT = 0.5;

/** The records of `pool` that `newer` may repeat, or change with a first chance of `least`, with their final chances. */
export async function judgeSuspects<T extends Linkable>(
  newer: Linkable,
  before: readonly Spoken[],
  pool: readonly T[],
  models: WriterModels,
  least: number,
): Promise<Judged<T>[]> {
  const others = pool.filter((older) => !areApart(newer, older));
  if (others.length === 0) return [];
  const [own, readings] = await Promise.all([
    models.read(newer.text),
    Promise.all(others.map(({ text }) => models.read(text))),
  ]);
  const justSaid = before.slice(-2).map(({ id }) => id);
  const nearest = others
    .map((record, at) => {
      const reading = readings[at] as Reading;
      const isJustSaid = record.supports.some((id) => justSaid.includes(id));
      return { record, reading, isJustSaid, cosine: dot(own.vector, reading.vector) };
    })
    .sort((a, b) => b.cosine - a.cosine)
    // "Make it 4" is like nothing, and changes what was just said.
    .filter(({ isJustSaid }, rank) => rank < NEAREST || isJustSaid)
    .map((each) => ({
      ...each,
      features: [...pairFeatures(inOneVoice(newer, each.record), each.record, before), each.cosine],
    }));
  const suspects = (await models.judge(own, nearest))
    .flatMap((chances, at) => (nearest[at] ? [{ ...nearest[at], chances }] : []))
    .sort((a, b) => a.chances.unrelated - b.chances.unrelated)
    // The verifier takes half of the Writer's time, and seldom finds for a runner-up.
    .filter(({ chances: { unrelated, repeat } }, rank) => {
      return repeat >= LIKELY_REPEAT || 1 - unrelated - repeat >= (rank > 0 ? Math.min(2 * least, 0.5) : least);
    })
    .slice(0, MOST_SUSPECTS);
  return Promise.all(
    suspects.map(async ({ record, isJustSaid, chances }) => {
      // Another channel may have been read further ahead, and an import may bring old messages.
      const [first, second] =
        Date.parse(record.time ?? "") > Date.parse(newer.time ?? "") ? [newer, record] : [record, newer];
      const verified = await models.verify(inOneVoice(second, first).text, first.text, isJustSaid, chances);
      const { replaces, done, dropped } = verified;
      const unclosing = { ...verified, replaces: replaces + done + dropped, done: 0, dropped: 0 };
      const firstChance = 1 - chances.unrelated - chances.repeat;
      return { record, chances: first === record ? verified : unclosing, firstChance };
    }),
  );
}

function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += (a[at] as number) * (b[at] as number);
  return sum;
}
