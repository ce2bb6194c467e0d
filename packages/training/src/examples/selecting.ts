import { foldName, GROUP, recordKindSchema } from "@minutebook/core";
import { NEEDS, type Passage, passagesOf, type Vocabulary } from "@minutebook/writer/inputs";
import type { Label, Trajectory } from "../corpus/trajectory.js";
import type { LabelledSentence } from "./sentences.js";

/** The right answer of each head for one sentence. An absent one is not known, and teaches nothing. */
interface Target {
  /** Its number in the passage, and in the conversation. */
  sentence: number;
  index: number;
  keep: boolean;
  isTrap: boolean;
  kind?: number;
  need?: number;
  /** The speaker, the group, or someone else, whose name is at the token `name`. */
  owner?: number;
  name?: number;
  /** Tokens. Both are the turn's first token where there is no subject. */
  subjectStart?: number;
  subjectEnd?: number;
}

export type SelectorExample = Passage["tokens"] & { targets: Target[] };

export function selectorExamples(
  { messages, labels }: Trajectory,
  sentences: readonly LabelledSentence[],
  vocabulary: Vocabulary,
): SelectorExample[] {
  const indexes = new Map(sentences.map(({ place, at }, index) => [`${at} ${messages[place]?.id}`, index]));
  return passagesOf(messages, [], vocabulary).map((passage) => {
    const targets = passage.sentences.map(({ message, at }, sentence): Target => {
      const index = indexes.get(`${at} ${message.id}`) ?? -1;
      const { label: labelled = -1, isTrap = false } = sentences[index] ?? {};
      const label = labels[labelled];
      return { sentence, index, keep: label !== undefined, isTrap, ...(label && answersFor(label, passage, sentence)) };
    });
    return { ...passage.tokens, targets: targets.slice(passage.firstJudged) };
  });
}

function answersFor(label: Label, { tokens, places }: Passage, sentence: number): Partial<Target> {
  const end = tokens.sentences.lastIndexOf(sentence);
  const turn = tokens.turns[end] ?? 0;
  const inSight = (token: number): boolean => token <= end && (tokens.turns[token] ?? 0) >= turn - 3;
  const starts = [...places.keys()].filter((at) => inSight(at) && places[at]?.word !== places[at - 1]?.word);
  const heading = (of: number): number => tokens.turns.indexOf(tokens.turns[of] ?? 0);

  const owner = label.owner === label.source ? 0 : label.owner === GROUP ? 1 : 2;
  const firstName = foldName(label.owner).match(/[\p{L}\p{N}]+/u)?.[0];
  const spoke = places.findLastIndex(({ message }, at) => inSight(at) && message.speaker === label.owner);
  const named = starts.findLast((at) => foldName(places[at]?.word?.text ?? "") === firstName);
  const name = named ?? (spoke >= 0 ? heading(spoke) : undefined);

  const subject = label.subject?.toLowerCase();
  const start = starts.findLast((at) => {
    const { sentence: said, word } = places[at] ?? {};
    return subject !== undefined && said?.text.slice(word?.at).toLowerCase().startsWith(subject);
  });
  const first = places[start ?? -1];
  const last = places.findLastIndex(
    ({ sentence: said, word }) =>
      first?.word && said === first.sentence && word && word.at < first.word.at + (subject?.length ?? 0),
  );
  const [subjectStart, subjectEnd] = subject ? (first ? [start, last] : []) : [heading(end), heading(end)];
  // Word that a promise was kept is a plain fact until the linker finds the promise.
  const kind = label.links?.some(({ how }) => how === "done" || how === "dropped") ? "fact" : label.kind;
  return {
    kind: kind && recordKindSchema.options.indexOf(kind),
    need: label.needs && NEEDS.indexOf(label.needs),
    owner,
    name: owner === 2 ? name : undefined,
    subjectStart,
    subjectEnd,
  };
}
