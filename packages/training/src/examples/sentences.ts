import { type Sentence, sentencesOf } from "@minutebook/writer/inputs";
import { placesOf, type Trajectory } from "../corpus/trajectory.js";
import { similarity } from "../reward/similarity.js";

/** A sentence of a conversation, and the index of its label if it is worth keeping. */
export interface LabelledSentence extends Sentence {
  /** The index of its message. */
  place: number;
  label?: number;
  isTrap: boolean;
}

/** Every sentence, in order. A label in a teacher's own words goes to the sentence that is most like it. */
export function labelledSentences(trajectory: Trajectory): LabelledSentence[] {
  const { messages, labels, traps = [] } = trajectory;
  const sentences = messages.map(({ id, text }, place) =>
    sentencesOf(text).map((sentence): LabelledSentence => {
      const isTrap = traps.some(({ message, at }) => message === id && at === sentence.at);
      return { ...sentence, place, isTrap };
    }),
  );
  for (const [index, place] of placesOf(trajectory).entries()) {
    const { at, text = "" } = labels[index] ?? {};
    const own = sentences[place] ?? [];
    const found = own.find((each) => each.at === at) ?? mostLike(text, own);
    if (found) found.label ??= index;
  }
  return sentences.flat();
}

export function mostLike(text: string, sentences: readonly LabelledSentence[]): LabelledSentence | undefined {
  return sentences.toSorted((a, b) => similarity(b.text, text) - similarity(a.text, text))[0];
}
