import { layerSchema, nameSchema, recordKindSchema, statementSchema, storedIdSchema } from "@minutebook/core";
import { NEEDS } from "@minutebook/writer/inputs";
import { z } from "zod";

export const partSchema = z.enum(["train", "validation", "test"]);
export type Part = z.infer<typeof partSchema>;

const linkSchema = z.enum(["repeat", "replaces", "done", "dropped", "doubts", "resembles"]);

const labelSchema = z.object({
  owner: nameSchema,
  source: nameSchema,
  layer: layerSchema,
  text: statementSchema,
  supports: z.array(storedIdSchema).min(1),
  /** Its number in the notation, by which questions name it. */
  tag: z.int().optional(),
  /** The index of the earlier label that it updates. */
  updates: z.int().min(0).optional(),
  kind: recordKindSchema.optional(),
  subject: nameSchema.optional(),
  /** Where its sentence starts in the last of its supports. If absent, it is the sentence most like `text`. */
  at: z.int().min(0).optional(),
  needs: z.enum(NEEDS).optional(),
  /** To earlier labels, by index. One that `resembles` it is a look-alike, which it leaves as it was. */
  links: z.array(z.object({ to: z.int().min(0), how: linkSchema })).optional(),
});

const messageSchema = z.object({
  id: storedIdSchema,
  speaker: nameSchema,
  speakerName: nameSchema.optional(),
  text: z.string(),
  time: z.iso.datetime({ offset: true }),
  utcOffsetMinutes: z.int().optional(),
  replyTo: storedIdSchema.optional(),
  channel: nameSchema.optional(),
});

/** The messages of one audience, with what a teacher wrote of them. */
export const trajectorySchema = z
  .object({
    name: z.string().min(1),
    part: partSchema.default("train"),
    messages: z.array(messageSchema).min(1),
    labels: z.array(labelSchema),
    /** Jokes, drafts and suppositions: sentences that look like facts, and must give no record. */
    traps: z.array(z.object({ message: storedIdSchema, at: z.int().min(0) })).optional(),
    questions: z.array(z.object({ text: z.string().min(1), gold: z.array(z.string()).min(1) })).default([]),
  })
  .superRefine(({ messages, labels }, context) => {
    const refuse = (message: string, ...path: (string | number)[]): void =>
      context.addIssue({ code: "custom", message, path });
    const speakers = new Map(messages.map(({ id, speaker }) => [id, speaker]));
    if (speakers.size < messages.length) refuse("must each have an id of their own", "messages");
    for (const [at, { source, supports, updates, links = [] }] of labels.entries()) {
      if (!supports.every((id) => speakers.has(id))) refuse("must name messages of the line", "labels", at, "supports");
      else if (!supports.some((id) => speakers.get(id) === source)) {
        refuse("must have spoken a cited message", "labels", at, "source");
      }
      if (updates !== undefined && updates >= at) refuse("must name an earlier label", "labels", at, "updates");
      if (links.some(({ to }) => to >= at)) refuse("must name earlier labels", "labels", at, "links");
    }
  });

export type Trajectory = z.infer<typeof trajectorySchema>;
export type Label = z.infer<typeof labelSchema>;

export type Link = NonNullable<Label["links"]>[number];

/** A label's links, the one to the label that it updates among them. */
export function linksOf({ updates, links = [] }: Label): Link[] {
  const isListed = updates === undefined || links.some(({ to }) => to === updates);
  return isListed ? links : [{ to: updates, how: "replaces" }, ...links];
}

/** Whether the earlier label is no longer current after it. */
export function ends({ how }: Link): boolean {
  return how === "replaces" || how === "done" || how === "dropped";
}

export function isRepeat({ links, updates }: Label): boolean {
  return updates === undefined && (links?.some(({ how }) => how === "repeat") ?? false);
}

/** For each label, the index of its last message: the point from which a Writer could know it. */
export function placesOf({ messages, labels }: Trajectory): number[] {
  const places = new Map(messages.map(({ id }, at) => [id, at]));
  return labels.map(({ supports }) => Math.max(...supports.map((id) => places.get(id) ?? 0)));
}

/** The trajectory as it stood after its first `count` messages. */
export function upTo(trajectory: Trajectory, count: number): Trajectory {
  const places = placesOf(trajectory);
  const messages = trajectory.messages.slice(0, count);
  const ids = new Set(messages.map(({ id }) => id));
  const moved = new Map<number | undefined, number>();
  const labels: Label[] = [];
  for (const [at, label] of trajectory.labels.entries()) {
    if ((places[at] ?? 0) >= count) continue;
    const links = label.links?.map(({ to, how }) => ({ to: moved.get(to) ?? -1, how })).filter(({ to }) => to >= 0);
    moved.set(at, labels.push({ ...label, updates: moved.get(label.updates), links }) - 1);
  }
  const questions = trajectory.questions.filter(({ gold }) => gold.every((id) => ids.has(id)));
  return { ...trajectory, messages, labels, questions };
}
