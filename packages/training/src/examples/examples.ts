import { join } from "node:path";
import { SHIPPED_WEIGHTS } from "@minutebook/writer";
import { Vocabulary } from "@minutebook/writer/inputs";
import type { Part, Trajectory } from "../corpus/trajectory.js";
import { type LinkerExample, linkerExamples } from "./linking.js";
import { type SelectorExample, selectorExamples } from "./selecting.js";
import { labelledSentences } from "./sentences.js";

export interface Examples {
  name: string;
  part: Part;
  passages: SelectorExample[];
  statements: LinkerExample[];
}

/** Conversations as the `local` Writer's models see them. Its own code makes these, so the two cannot drift. */
export function* examplesOf(corpus: readonly Trajectory[]): Generator<Examples> {
  const vocabulary = new Vocabulary(join(SHIPPED_WEIGHTS, "tokenizer.json"));
  for (const trajectory of corpus) {
    const sentences = labelledSentences(trajectory);
    yield {
      name: trajectory.name,
      part: trajectory.part,
      passages: selectorExamples(trajectory, sentences, vocabulary),
      statements: linkerExamples(trajectory, sentences, vocabulary),
    };
  }
}
