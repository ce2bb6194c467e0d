import { foldName, GROUP, isGroupLayer, layerSchema, recordTraits } from "@minutebook/core";
import { jsonIn } from "@minutebook/models";
import { z } from "zod";
import type { ValidAction, WriterAction } from "../actions.js";
import { WITHDRAWING_CONFIDENCE } from "../authority.js";
import { Labels, type LlmAction, type LlmWindow, type ShownRecord } from "./labels.js";

const listSchema = z.union([
  z.array(z.unknown()),
  z.object({ actions: z.array(z.unknown()) }).transform((o) => o.actions),
]);
const noopSchema = z.object({ op: z.literal("NOOP") });
const repeatSchema = z.object({ op: z.literal("REPEAT"), target: z.string(), cites: z.array(z.string()) });
// A trait that is null or makes no sense is left out, and costs no record.
const saidSchema = z.object({
  op: z.enum(["ADD", "UPDATE"]),
  target: z.string().nullish(),
  owner: z.string().trim().min(1),
  source: z.string().trim().min(1),
  layer: layerSchema,
  certainty: z.enum(["sure", "likely", "possible"]).catch("sure"),
  kind: recordTraits.kind.catch(undefined),
  subject: recordTraits.subject.catch(undefined),
  due: recordTraits.due.catch(undefined),
  progress: recordTraits.progress.catch(undefined),
  text: z.string().trim().min(1),
  cites: z.array(z.string()),
});
type Said = z.infer<typeof saidSchema>;

/** A chat model's own numbers mean little, so it says in a word on which side of the threshold a doubt lies. */
const CONFIDENCE = { likely: (1 + WITHDRAWING_CONFIDENCE) / 2, possible: WITHDRAWING_CONFIDENCE / 2 };

/** Stands for an action that cannot be read. The validator drops it and says so, and later indexes hold. */
const UNREADABLE: ValidAction = { op: "ADD", owner: "", source: "", layer: "core", text: "", supports: [] };

/**
 * The actions in a model's reply, one for each that it gave, with ids in place of labels. They have yet to pass the
 * validator. Undefined for junk: no list of actions, or one in which none has a fitting layer and cites its source.
 */
export function parseLlmReply(text: string, window: LlmWindow): LlmAction[] | undefined {
  const list = listSchema.safeParse(jsonIn(text)).data?.filter((each) => !noopSchema.safeParse(each).success);
  if (!list) return undefined;
  const labels = new Labels(window);
  const actions: LlmAction[] = [];
  const recordAt = (label: string): ShownRecord | undefined => {
    const at = Number(/^a(\d+)$/.exec(label)?.[1]) - 1;
    const action = actions[at];
    if (action && action.op !== "REPEAT") return { ...action, label, target: (window.pending?.length ?? 0) + at };
    return labels.records.find((record) => record.label === label);
  };
  for (const each of list) {
    const [said, repeat] = [saidSchema.safeParse(each).data, repeatSchema.safeParse(each).data];
    const target = repeat && recordAt(repeat.target)?.target;
    const supports = repeat?.cites.flatMap((label) => labels.messages.get(label) ?? []) ?? [];
    if (target !== undefined && supports.length > 0) actions.push({ op: "REPEAT", target, supports });
    else if (!said || isLabel(said.owner, window)) actions.push(UNREADABLE);
    else actions.push(actionOf(said, said.op === "UPDATE" ? recordAt(said.target ?? "") : undefined, window, labels));
  }
  const isSound = (action: LlmAction): boolean =>
    action.op === "REPEAT" ||
    ((action.owner === GROUP) === isGroupLayer(action.layer) &&
      window.messages.some(({ id, speaker }) => speaker === action.source && action.supports.includes(id)));
  return actions.length === 0 || actions.some(isSound) ? actions : undefined;
}

/** Small models give a label of the prompt as the owner, which would put a person called "a1" on the roster. */
function isLabel(owner: string, { roster, messages }: LlmWindow): boolean {
  if (!/^[amr]\d+$/.test(owner)) return false;
  const words = messages.flatMap(({ text }) => foldName(text).split(/\W+/));
  const names = roster.flatMap(({ id, name, aliases }) => [id, name, ...aliases].map(foldName));
  return !words.includes(owner) && !names.includes(owner);
}

/** `old` is the record that it updates. */
function actionOf(said: Said, old: ShownRecord | undefined, window: LlmWindow, labels: Labels): ValidAction {
  const { op, target, cites, certainty, ...content } = said;
  const known = (label: string): boolean => labels.messages.has(label) || labels.records.some((r) => r.label === label);
  const cited = cites.every(known) ? cites.flatMap((label) => labels.messages.get(label) ?? []) : [];
  const statement = { ...content, owner: labels.person(said.owner), source: labels.person(said.source) };
  if (!old || cited.length === 0) return { op: "ADD", ...statement, supports: cited };
  const sayings = window.messages.filter(({ id }) => cited.includes(id)).map((message) => message.text);
  const names = [said.owner, said.source];
  const keeps = cites.includes(old.label) || keepsParticulars(said.text, old.text, [...sayings, ...names]);
  const supports = [...new Set([...cited, ...(keeps ? old.supports : [])])];
  const own = { ...statement, ...withoutCopies(said, old, [said.text, ...sayings].join("\n")), supports };
  if (certainty !== "sure")
    return { op: "ADD", ...own, outdates: [{ target: old.target, confidence: CONFIDENCE[certainty] }] };
  const keepsMatter = old.matter && (keeps || !borrowsWords(old.matter, old.text, said.text));
  return { op: "UPDATE", target: old.target, ...own, ...(keepsMatter && { matter: old.matter }) };
}

/** A model copies these from the old version. Left out, they are inherited, and go when that version is erased. */
function withoutCopies(said: Said, old: ShownRecord, words: string): Pick<Said, "subject" | "due"> {
  const [subject, due] = (["subject", "due"] as const).map((field) => {
    const value = foldName(said[field] ?? "");
    return value === foldName(old[field] ?? "") && !foldName(words).includes(value) ? undefined : said[field];
  });
  return { subject, due };
}

/** Whether a key, such as "osprey budget", has a word that only the old version says. */
function borrowsWords(key: string, old: string, text: string): boolean {
  const [before, now] = [wordsOf(old), wordsOf(text)];
  return [...wordsOf(key)].some((word) => before.has(word) && !now.has(word));
}

function wordsOf(text: string): Set<string> {
  return new Set(foldName(text).match(/[\p{L}\p{N}]+/gu));
}

/**
 * Whether a name or number of the old version lives on in the new one, though no cited message has it. Models forget
 * to say so, and retraction and erasure must still reach it.
 */
function keepsParticulars(text: string, old: string, sources: readonly string[]): boolean {
  const [now, said] = [wordsOf(text), wordsOf(sources.join(" "))];
  // A date is the model's own rendering of a word such as "tomorrow", and a sentence's first capital says nothing.
  const particulars = old.replace(/\b(?:19|20)\d\d(?:-\d\d){0,2}\b/g, "").match(/(?<=\s)\p{Lu}\p{L}+|\p{N}+/gu) ?? [];
  return particulars.map(foldName).some((word) => now.has(word) && !said.has(word));
}

/** The reply that `parseLlmReply` reads as these actions: what a model is trained to say. */
export function formatLlmReply(actions: readonly WriterAction[], window: LlmWindow): string {
  const labels = new Labels(window);
  const places = actions.flatMap((action, at) => (action.op === "NOOP" ? [] : [at]));
  const labelOf = (target: string | number): string | undefined =>
    typeof target === "number"
      ? `a${places.indexOf(target) + 1}`
      : labels.records.find((record) => record.target === target)?.label;
  const said = actions.flatMap((action): object[] => {
    if (action.op === "NOOP") return [];
    const [doubt] = action.op === "ADD" ? (action.outdates ?? []) : [];
    const named = action.op === "ADD" ? doubt?.target : action.target;
    const target = (named !== undefined && labelOf(named)) || null;
    const cited = action.supports.flatMap((id) => labels.ofMessage(id) ?? (target?.startsWith("r") ? target : []));
    const cites = [...new Set(cited)];
    if (action.op === "REPEAT") return [{ op: "REPEAT", target, cites }];
    const certainty = !doubt ? "sure" : doubt.confidence >= WITHDRAWING_CONFIDENCE ? "likely" : "possible";
    const link = target ? { op: "UPDATE", target, certainty } : { op: "ADD", target, certainty: null };
    const [owner, source] = [labels.ofPerson(action.owner), labels.ofPerson(action.source)];
    const { layer, kind = null, subject = null, due = null, progress = null, text } = action;
    return [{ ...link, owner, source, layer, kind, subject, due, progress, text, cites }];
  });
  return JSON.stringify({ actions: said });
}
