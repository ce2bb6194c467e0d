/** The steps of the `local` Writer. They overlap: while one statement is linked, later passages are being read. */
import type { WriterAction } from "../actions.js";
import type { WriterWindow } from "../contract.js";
import { type Candidate, candidateOf, link } from "./link.js";
import type { WriterModels } from "./models.js";
import { type Passage, passagesOf } from "./passages.js";
import { statementsOf } from "./select.js";

export { compare } from "./link.js";
export { WriterModels } from "./models.js";

export function write(window: WriterWindow, models: WriterModels, signal: AbortSignal): Promise<WriterAction[]> {
  const { messages, earlier, roster, memory } = window;
  const conversation = { messages: [...earlier, ...messages], roster };
  const least = Math.min(models.thresholds.consider, models.thresholds.keep);
  const parts = wholeMessages(passagesOf(messages, earlier, models.vocabulary)).map(async (passages) => {
    const heads = await Promise.all(passages.map((passage) => models.select(passage)));
    return statementsOf(passages, heads, conversation, least).map((statement) =>
      candidateOf(statement, memory, models),
    );
  });
  if (parts.length > 1) models.loadVerifier();
  return link(inOrder(parts), memory, models, signal);
}

/** Passages in runs that no message crosses, since a message's sentences are weighed against each other. */
function wholeMessages(passages: readonly Passage[]): Passage[][] {
  const runs: Passage[][] = [];
  for (const passage of passages) {
    const run = runs.at(-1);
    const continues = run?.at(-1)?.sentences.at(-1)?.message === passage.sentences[passage.firstJudged]?.message;
    if (run && continues) run.push(passage);
    else runs.push([passage]);
  }
  return runs;
}

async function* inOrder(parts: readonly Promise<Candidate[]>[]): AsyncGenerator<Candidate> {
  // A later part may fail while an earlier one is awaited.
  void Promise.allSettled(parts);
  for (const part of parts) yield* await part;
}
