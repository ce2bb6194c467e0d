import type { RecordRow } from "@minutebook/core";
import type { WriterAction, WriterWindow } from "@minutebook/writer";
import { ends, isRepeat, linksOf, placesOf, type Trajectory } from "../corpus/trajectory.js";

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
