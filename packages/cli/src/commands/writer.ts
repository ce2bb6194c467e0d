import { createInterface } from "node:readline";
import { EVERYONE, MinutebookError, messageOf, readOptionsSchema, viewersOf } from "@minutebook/core";
import { z } from "zod";
import { command, group } from "../command.js";
import { text, texts, toggle, whole, word, words } from "../flags.js";
import { notice, printLines, showProgress } from "../terminal/output.js";
import { stopSignal } from "../terminal/signals.js";
import { report } from "./eval.js";

const part = z.enum(["train", "validation", "test"]);
const paths = words('Files from "writer export", or labelled folders.');
const cited = text("folder", "Holds the public conversations that a labelled folder cites.");
const window = whole("How many messages the Writer reads at once.", 1, 25).default(25);

export const writer = group(
  "Export what a Writer wrote, score Writers against it, or feed a trainer",
  ["writer export --space acme > acme.jsonl", "writer score held-out.jsonl --weights trained"],
  {
    export: command("Print a space's messages and records as JSON Lines, a line for each channel and audience", {
      flags: {
        ...readOptionsSchema.pick({ asOf: true, until: true, viewer: true, audience: true }).shape,
        part: part.default("train").describe("What the conversations are for."),
        seeAll: toggle("Export every private message too."),
      },
      async run({ part, seeAll, ...options }, session) {
        // Weights may repeat what they were trained on, to whoever uses them.
        if (!seeAll && !viewersOf(options)) {
          notice("Only public messages are exported. For private ones, give --viewer or --see-all.");
          options.audience = EVERYONE;
        }
        const { exportTrajectories } = await import("@minutebook/training");
        const trajectories = await exportTrajectories(await session.space(), part, options);
        await printLines(trajectories.map((each) => JSON.stringify(each)));
      },
    }),
    score: command("Play conversations to Writers, and score them against the labels", {
      args: { paths },
      flags: {
        texts: cited,
        part: part.default("test").describe("The conversations to score on."),
        window,
        writers: word("Of none, rules, local, llm and teacher, with commas between.").default("rules,local"),
        weights: texts("folder", "Add the local Writer with these weights. May be repeated."),
      },
      async run({ paths, texts, part, window, writers, weights = [] }, session) {
        const training = await import("@minutebook/training");
        const corpus = training.loadCorpus(paths, { parts: [part], texts });
        const contenders = [
          ...writers.split(",").map((name) => training.contenderOf(name.trim(), session.chat())),
          ...weights.map((folder) => training.localContender(folder, folder)),
        ];
        const scores = [];
        for (const contender of contenders) {
          showProgress(`Scoring ${contender.name}`);
          scores.push(await training.scoreWriter(contender, corpus, window));
        }
        await report(session, scores, (all) => training.describeScores(all, corpus));
      },
    }),
    examples: command("Print what the local Writer's trainer learns from, as JSON Lines", {
      args: { paths },
      flags: { texts: cited },
      async run({ paths, texts }) {
        const { examplesOf, loadCorpus } = await import("@minutebook/training");
        for (const examples of examplesOf(loadCorpus(paths, { parts: ["train", "validation"], texts }))) {
          await printLines([JSON.stringify(examples)]);
        }
      },
    }),
    env: command("Serve prompts and rewards to a trainer, as JSON Lines on standard input and output", {
      args: { paths },
      flags: { texts: cited, window },
      async run({ paths, texts, window }, session) {
        const { Bridge, loadCorpus } = await import("@minutebook/training");
        const bridge = new Bridge(loadCorpus(paths, { parts: ["train"], texts }), window);
        session.defer(() => bridge.close());
        for await (const line of createInterface({ input: process.stdin, signal: stopSignal() })) {
          if (!line.trim()) continue;
          const answer = await (async () => bridge.answer(JSON.parse(line)))().catch((error: unknown) => {
            if (error instanceof MinutebookError || error instanceof SyntaxError) return { error: messageOf(error) };
            throw error;
          });
          await printLines([JSON.stringify(answer)]);
        }
      },
    }),
  },
);
