/** How the `local` Writer reads, for training. An entry of its own, since the tokenizer is slow to load. */
export { type Linkable, pairFeatures, recordTokens, recordWords } from "./local/pairs.js";
export { type Passage, passagesOf } from "./local/passages.js";
export { Vocabulary } from "./local/tokens.js";
export { NEEDS, type Need, quotationsOf } from "./quoting/context.js";
export { type Sentence, sentencesOf } from "./quoting/sentences.js";
export { recordOf } from "./quoting/statement.js";
