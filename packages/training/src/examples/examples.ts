import { join } from "node:path";
import { SHIPPED_WEIGHTS } from "@minutebook/writer";
import { Vocabulary } from "@minutebook/writer/inputs";
import type { Part, Trajectory } from "../corpus/trajectory.js";
import { type LinkerExample, linkerExamples } from "./linking.js";
import { runTogether } from "./run-together.js";
import { type SelectorExample, selectorExamples } from "./selecting.js";
import { labelledSentences } from "./sentences.js";

export interface Examples {
  name: string;
  part: Part;
  passages: SelectorExample[];
  /** The same sentences in other company, for every second epoch. */
  otherPassages: SelectorExample[];
  statements: LinkerExample[];
}

/** Conversations as the `local` Writer's models see them. Its own code makes these, so the two cannot drift. */
export function* examplesOf(corpus: readonly Trajectory[]): Generator<Examples> {
  const vocabulary = new Vocabulary(join(SHIPPED_WEIGHTS, "tokenizer.json"));
  for (const trajectory of corpus) {
    const sentences = labelledSentences(trajectory);
    const joined = runTogether(trajectory);
    yield {
      name: trajectory.name,
      part: trajectory.part,
      passages: selectorExamples(trajectory, sentences, vocabulary),
      otherPassages: selectorExamples(joined, labelledSentences(joined), vocabulary),
      statements: linkerExamples(trajectory, sentences, vocabulary),
    };
  }
}
