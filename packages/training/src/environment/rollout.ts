import type { RecordRow } from "@minutebook/core";
import { stepRewards, type WriterAction, type WriterWindow } from "@minutebook/writer";
import { ends, isRepeat, linksOf, placesOf, type Trajectory } from "../corpus/trajectory.js";
import { Episode, type EpisodeSettings, type Reply } from "./episode.js";

export type Agent = (window: WriterWindow) => Reply | Promise<Reply>;

/** Plays a whole conversation, and reads the result before the store is removed. */
export async function rollout<T>(
  trajectory: Trajectory,
  agent: Agent,
  read: (episode: Episode) => T | Promise<T>,
  settings?: EpisodeSettings,
): Promise<T> {
  const episode = await Episode.start(trajectory, settings);
  try {
    for (let window = await episode.observe(); window; window = await episode.observe()) {
      await episode.act(await agent(window));
    }
    return await read(episode);
  } finally {
    await episode.close();
  }
}

const withoutRecords = new WeakMap<Trajectory, Promise<number[]>>();

/** The reward of each step of a finished episode. */
export async function rewardsOf(episode: Episode): Promise<number[]> {
  const { trajectory, steps } = episode;
  if (trajectory.questions.length === 0) return stepRewards(steps, 0);
  const baseline =
    withoutRecords.get(trajectory) ??
    rollout(
      trajectory,
      () => [],
      (empty) => empty.evidenceRecall(),
    );
  withoutRecords.set(trajectory, baseline);
  return stepRewards(steps, mean(await episode.evidenceRecall()) - mean(await baseline));
}

/** Replies with the trajectory's own labels. */
export function teacherOf(trajectory: Trajectory): (window: WriterWindow) => WriterAction[] {
  const { labels } = trajectory;
  const places = placesOf(trajectory);
  return ({ messages, earlier, memory }) => {
    const citable = new Set([...earlier, ...messages].map(({ id }) => id));
    const actions: WriterAction[] = [];
    const indexes = new Map<number, number>();
    const storedOf = (at: number): RecordRow | undefined =>
      labels[at] && memory.related(labels[at].text).find(({ text }) => text === labels[at]?.text);
    for (const [index, label] of labels.entries()) {
      const message = trajectory.messages[places[index] ?? 0]?.id;
      if (!messages.some(({ id }) => id === message)) continue;
      const links = linksOf(label).flatMap((link) => {
        const target = indexes.get(link.to) ?? storedOf(link.to)?.id;
        return target === undefined ? [] : [{ ...link, target }];
      });
      const [first, ...others] = links.filter(ends);
      const repeated = isRepeat(label) && links.find(({ how }) => how === "repeat");
      const { owner, source, layer, text, kind, subject } = label;
      const inherited = labels[first?.to ?? -1]?.supports;
      const supports = label.supports.filter((id) => citable.has(id) || inherited?.includes(id));
      const outdates = links.filter(({ how }) => how === "doubts").map(({ target }) => ({ target, confidence: 0.5 }));
      const body = { owner, source, layer, text, kind, subject, supports, outdates };
      indexes.set(index, actions.length);
      if (repeated) actions.push({ op: "REPEAT", target: repeated.target, supports: supports.slice(-1) });
      else if (!first) actions.push({ op: "ADD", ...body });
      else {
        const progress = first.how === "done" || first.how === "dropped" ? first.how : undefined;
        actions.push({
          op: "UPDATE",
          target: first.target,
          replaces: others.map(({ target }) => target),
          progress,
          ...body,
        });
      }
    }
    return actions;
  };
}

function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / Math.max(1, values.length);
}
