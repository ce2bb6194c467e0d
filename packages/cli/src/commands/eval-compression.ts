import { writeFileSync } from "node:fs";
import { hasCode, MinutebookError, messageOf, quote } from "@minutebook/core";
import type { Command } from "commander";
import { chatOf } from "../chat.js";
import {
  addCommandFlags,
  addCriteriaFlags,
  type CommandFlags,
  type CriteriaFlags,
  ownCompressors,
} from "../compression-flags.js";
import { command, wholeNumber } from "../flags.js";
import { Session } from "../session.js";
import { notice } from "../terminal/output.js";
import { clearProgress, showProgress } from "../terminal/progress.js";

interface Flags extends CommandFlags, CriteriaFlags {
  heldOut?: string[];
  splits?: number;
  seed?: number;
  reader?: string;
  questions?: number;
  html?: string;
}

export function evalCompressionCommand(parent: Command): void {
  const experiment = command(
    parent,
    "compression",
    "certify on some conversations, and test the guarantees on others",
    [
      "eval compression data/locomo --html compression.html",
      "eval compression data/qmsum/*/train --held-out data/qmsum/*/val",
    ],
  ).argument("<path...>", "files or folders of a data set");
  addCommandFlags(addCriteriaFlags(experiment))
    .option("--held-out <path...>", "the conversations to test on (default: half of them)")
    .option("--splits <n>", "for coverage (default: 200)", wholeNumber(1, 10_000))
    .option("--seed <n>", "of the sampling and the splits (default: 1)", wholeNumber(0))
    .option(
      "--reader <model>",
      "a folder or hub name of the ONNX model that answers (default: the chat model, or DistilBERT)",
    )
    .option("--questions <n>", "the most to ask, or 0 for none (default: 300)", wholeNumber(0))
    .option("--html <file>", "write the report as one page with charts")
    .action(async (paths: string[], flags: Flags, self: Command) => {
      const { command: shell, commandVersion, timeout, compressor, threshold, heldOut, html, ...rest } = flags;
      const { samples, splits, seed, reader: named, questions, ...criteria } = rest;
      const session = new Session(self, []);
      const evaluation = await import("@minutebook/eval");
      const { describeCompression, evaluateCompression, loadDataset, renderHtml, renderText } = evaluation;
      const { choose, compressorCatalogue, criteriaOf } = await import("@minutebook/certify");
      const endpoint = chatOf(self);
      const chat = endpoint && new (await import("@minutebook/models")).ChatClient(endpoint);
      const load = (all: string[]) => all.flatMap((path) => loadDataset(path).conversations);
      const [conversations, others] = [load(paths), heldOut && load(heldOut)];
      const isAsked =
        questions !== 0 && (others ?? conversations).some((each) => each.questions.some(({ answer }) => answer));
      const model = (source = evaluation.DEFAULT_READER) =>
        evaluation.extractiveReader(source).catch((error: unknown) => {
          const why = hasCode(error, "invalid")
            ? "it is no folder with tokenizer.json and model.onnx"
            : messageOf(error);
          const message = `The reader ${quote(source)} cannot be had: ${why}. Name one with --reader, or set a chat model.`;
          if (named) throw new MinutebookError("unavailable", message, { cause: error });
          notice(`No question is asked. ${message}`);
          return undefined;
        });
      const reader = !isAsked ? undefined : chat && !named ? evaluation.chatReader(chat) : await model(named);
      const report = await evaluateCompression(conversations, {
        heldOut: others,
        compressors: choose(compressorCatalogue(ownCompressors(flags), chat), compressor),
        criteria: criteriaOf({ ...criteria, thresholds: threshold }),
        samples,
        splits,
        seed,
        reader,
        questions,
        timeoutMs: timeout && timeout * 1000,
        onProgress: (done, total) => showProgress(`Measuring: ${done} of ${total}`),
      }).finally(() => Promise.all([clearProgress(), reader?.close?.()]));
      await session.print(report, () => renderText(describeCompression(report)));
      if (html) writeFileSync(html, renderHtml(describeCompression(report)));
    });
}
