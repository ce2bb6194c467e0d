/** How near a Writer's memory is to a reference, after SpeakerMem-R1 (Zheng et al., arXiv 2609.26780). */
import { foldName } from "@minutebook/core";
import { sumOf } from "@minutebook/eval";
import { munkres } from "munkres";
import { ends, isRepeat, type Label, linksOf } from "../corpus/trajectory.js";
import type { Similarity } from "./similarity.js";

const LEAST_SIMILARITY = 0.5;

/** Each side is every version of every record. Four fifths of the score are the current ones, and the rest the UPDATEs. */
export function memoryScore(predicted: readonly Label[], reference: readonly Label[], similar: Similarity): number {
  const state = speakerLevenshtein(currentIn(predicted), currentIn(reference), (a, b) => similar(a.text, b.text));
  const chains = speakerLevenshtein(
    updatesIn(predicted),
    updatesIn(reference),
    (a, b) => (similar(a.replaced, b.replaced) + similar(a.text, b.text)) / 2,
  );
  return 0.8 * state + 0.2 * chains;
}

function currentIn(labels: readonly Label[]): Label[] {
  const endings = labels.flatMap(linksOf).filter(ends);
  const replaced = new Set(endings.map(({ to }) => to));
  return labels.filter((label, at) => !replaced.has(at) && !isRepeat(label));
}

function updatesIn(labels: readonly Label[]): (Label & { replaced: string })[] {
  return labels.flatMap((label) => {
    const old = labels[label.updates ?? -1];
    return old ? [{ ...label, replaced: old.text }] : [];
  });
}

/** The worst owner counts apart, so that a Writer cannot do well by serving only those who talk most. */
export function speakerLevenshtein<T extends Label>(
  predicted: readonly T[],
  reference: readonly T[],
  similar: (a: T, b: T) => number,
): number {
  const weigh = (a: T, b: T): number => {
    const weight = a.layer === b.layer && foldName(a.source) === foldName(b.source) ? similar(a, b) : 0;
    return weight >= LEAST_SIMILARITY ? weight : 0;
  };
  const owners = new Set([...predicted, ...reference].map(({ owner }) => foldName(owner)));
  const scores = [...owners].map((owner) => {
    const isOwned = (record: T): boolean => foldName(record.owner) === owner;
    const [left, right] = [predicted.filter(isOwned), reference.filter(isOwned)];
    if (left.length === 0 || right.length === 0) return 0;
    // The best one-to-one matching is that of least cost.
    const costs = left.map((a) => right.map((b) => -weigh(a, b)));
    const matched = sumOf(munkres(costs), ([row, column]) => -(costs[row]?.[column] ?? 0));
    return (2 * matched) / (left.length + right.length);
  });
  if (scores.length === 0) return 1;
  return (0.8 * sumOf(scores, (score) => score)) / scores.length + 0.2 * Math.min(...scores);
}
