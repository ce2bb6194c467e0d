import type { RecordRow } from "@minutebook/core";
import { type ScoredMemory, type Similarity, strictSimilarity } from "@minutebook/writer";
import { ends, isRepeat, type Label, linksOf, type Trajectory } from "../corpus/trajectory.js";

/** Every version of a space's records, in the form of labels, so that both sides of a score have one shape. */
export function asLabels(history: readonly RecordRow[]): Label[] {
  const rows = history.toSorted((a, b) => a.seq - b.seq);
  const places = new Map<string | undefined, number>(rows.map(({ id }, at) => [id, at]));
  return rows.map(({ owner, source, layer, text, supports, supersedes }) => ({
    owner,
    source,
    layer,
    text,
    supports: supports.map(({ id }) => id),
    updates: places.get(supersedes),
  }));
}

export function memoryOf(labels: readonly Label[]): ScoredMemory {
  const replaced = new Set(
    labels
      .flatMap(linksOf)
      .filter(ends)
      .map(({ to }) => to),
  );
  return {
    records: labels.filter((label, at) => !replaced.has(at) && !isRepeat(label)),
    edges: labels.flatMap((label) => {
      const old = labels[label.updates ?? -1];
      return old ? [{ ...label, replaced: old.text }] : [];
    }),
  };
}

const scored = new WeakMap<Trajectory, Map<string, number>>();

/** The strict similarity. Every step of every rollout of a conversation compares much the same texts. */
export function rememberedFor(trajectory: Trajectory): Similarity {
  const known = scored.get(trajectory) ?? new Map<string, number>();
  scored.set(trajectory, known);
  return (first, second) => {
    const key = JSON.stringify([first, second]);
    const score = known.get(key) ?? strictSimilarity(first, second);
    known.set(key, score);
    return score;
  };
}
