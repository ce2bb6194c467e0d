// A tour of the engine over the example chat, in a temporary store. Every line under a heading is a result of a read.
import { GROUP } from "@minutebook/core";
import type { ReadOptions, Space, StateOptions } from "@minutebook/engine";
import { EXAMPLE_VERDICTS, exampleChat, temporaryBook } from "./example.js";
import { showMessage, showRecords, showVerdict } from "./show/rows.js";
import { showExplanation } from "./show/tethers.js";
import { type Lines, section } from "./show/words.js";
import { printLines, watchStreams } from "./terminal/output.js";

const scene = (heading: string, lines: Lines): Promise<unknown> => printLines(["", ...section(heading, lines)]);

async function tour(trip: Space): Promise<void> {
  // The chat arrives in two parts, as it would have, so that there is a past to ask about.
  const messages = await exampleChat();
  await trip.import(messages.filter(({ time = "" }) => time < "2026-04"));
  await trip.settled();
  const march = await trip.head();
  await trip.import(messages);
  await trip.settled();
  const people = await trip.participants();
  await printLines([
    `Imported examples/hiking-trip.jsonl: ${messages.length} messages among ${people.filter(({ spoke }) => spoke).length} friends.`,
  ]);

  const state = async (options: StateOptions): Promise<string[]> => showRecords(await trip.state(options), people);
  const recall = async (question: string, options?: ReadOptions): Promise<string[]> => {
    const result = await trip.recall(question, { k: 1, perOwner: 1, perSource: 0, history: false, ...options });
    return [...showRecords(result.records.slice(0, 1), people), ...result.messages.map(showMessage)];
  };
  await scene('1. Recall: "Who is booking the restaurant?"', await recall("Who is booking the restaurant?"));
  await scene(
    "2. Hearsay is filed under the person it concerns, with its source",
    await state({ owner: "Bo", source: "Ana" }),
  );
  await scene("3. What the group decided", await state({ owner: GROUP }));
  await scene("4. An update keeps its history", await state({ owner: "Bo", source: "Bo", history: true }));
  await scene('5. "Where does Bo live?", now', await recall("Where does Bo live?"));
  await scene(`   and as of seq ${march}, in March`, await recall("Where does Bo live?", { asOf: march }));

  await trip.append(EXAMPLE_VERDICTS);
  await scene("6. An agent records two verdicts, each tied to its reasons", (await trip.verdicts()).map(showVerdict));
  await trip.invalidate({ name: "lantern/pesto", version: "1" }, "revoked", {
    id: "notice-1",
    note: "the supplier found peanut traces",
  });
  await scene(
    "   A notice names only the pesto, and the booking is withdrawn",
    showExplanation(await trip.why("book")),
  );
  await printLines(["", "Try it on a chat of your own: node dist/cli.js import FILE"]);
}

watchStreams();
// Only an exit removes the store.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => process.exit(130));
const book = await temporaryBook();
await tour(book.space("trip")).finally(() => book.close());
