import {
  type Linkable,
  type Need,
  pairFeatures,
  quotationsOf,
  recordOf,
  recordTokens,
  recordWords,
  type Vocabulary,
} from "@minutebook/writer/inputs";
import { type Link, linksOf, type Trajectory } from "../corpus/trajectory.js";
import type { LabelledSentence } from "./sentences.js";

type Tokens = ReturnType<typeof recordTokens>;

/** A sentence as the linker meets it, if the selector keeps it. */
export interface LinkerExample {
  /** The numbers of its sentence and of its message in the conversation. */
  index: number;
  place: number;
  keep: boolean;
  owner: string;
  /** With the context that its label gives it. */
  tokens: Tokens;
  /** With the opposite choice of context, as the selector sometimes makes. */
  otherTokens: Tokens;
  /** As it is stored, where it amends another. */
  storedTokens?: Tokens;
  /** Both again, for the verifier. */
  words: string;
  storedWords?: string;
  /** `to` is an index among the examples. */
  links: Link[];
  /** For each of the examples before it, as far back as `REACH`, the latest last. */
  features: number[][];
}

/** In training, the linker also meets one in so many of the sentences that the selector should have passed over. */
const ONE_UNLABELLED_IN = 12;
const REACH = 200;

export function linkerExamples(
  { name, messages, labels, part }: Trajectory,
  sentences: readonly LabelledSentence[],
  vocabulary: Vocabulary,
): LinkerExample[] {
  // In chatter the trainer looks for the selector's mistakes, so it needs every sentence.
  const isSampled = part === "train" && !name.startsWith("chatter-");
  const examples: LinkerExample[] = [];
  const stored: Linkable[] = [];
  const indexes = new Map<number | undefined, number>();
  for (const [index, sentence] of sentences.entries()) {
    const [label, message] = [labels[sentence.label ?? -1], messages[sentence.place]];
    if (!message || (!label && isSampled && index % ONE_UNLABELLED_IN > 0)) continue;
    const before = messages.slice(Math.max(0, sentence.place - 5), sentence.place);
    const { owner = message.speaker, kind = "fact", needs = "nothing" } = label ?? {};
    const quoted = (need: Need): Linkable =>
      recordOf({ ...quotationsOf(sentence, message, need, before), owner, kind });
    const record = quoted(needs);
    const other = quoted(needs === "nothing" || needs === "amended" ? "sentence" : "nothing");
    examples.push({
      index,
      place: sentence.place,
      keep: label !== undefined,
      owner,
      tokens: recordTokens(record.text, vocabulary),
      otherTokens: recordTokens(other.text, vocabulary),
      storedTokens: label && needs === "amended" ? recordTokens(label.text, vocabulary) : undefined,
      words: recordWords(record.text),
      storedWords: label && needs === "amended" ? recordWords(label.text) : undefined,
      links: (label ? linksOf(label) : []).flatMap(({ to, how }) =>
        indexes.has(to) ? [{ to: indexes.get(to) ?? 0, how }] : [],
      ),
      features: stored.slice(-REACH).map((older) => pairFeatures(record, older, before)),
    });
    if (label) indexes.set(sentence.label, stored.length);
    stored.push(label && needs === "amended" ? label : record);
  }
  return examples;
}
