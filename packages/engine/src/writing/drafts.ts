import { type Draft, randomToken } from "@minutebook/core";
import { entryById, type LaneRange, type SpaceView } from "@minutebook/views";
import type { ActionTarget, ValidatedReply } from "@minutebook/writer";

/** The events that store a validated reply. */
export function draftsOf(space: SpaceView, range: LaneRange, reply: ValidatedReply, actor: string): Draft[] {
  const ids = reply.records.map((_, at) => {
    const id = `rec-${range.through}-${at + 1}${range.pass ? `-p${range.pass}` : ""}`;
    return entryById(space.view, id) ? `rec-${randomToken()}` : id;
  });
  const idOf = (target: ActionTarget): string => (typeof target === "number" ? (ids[target] as string) : target);
  const records = reply.records.flatMap(({ links, supersedes, supports, ...content }, at): Draft[] => [
    {
      type: "record",
      id: idOf(at),
      actor,
      ...content,
      supports: supports.map((id) => ({ id })),
      supersedes: supersedes === undefined ? undefined : idOf(supersedes),
    },
    ...links.map(({ target, ...link }): Draft => ({ type: "link", actor, between: [idOf(target), idOf(at)], ...link })),
  ]);
  const repeats = reply.repeats.map(
    ({ target, supports }): Draft => ({
      type: "repeat",
      actor,
      target: { id: idOf(target) },
      supports: supports.map((id) => ({ id })),
    }),
  );
  return [...records, ...repeats];
}
