import { MinutebookError, quote, type RecallOptions, type Signal, signalSchema } from "@minutebook/core";
import type { Space } from "@minutebook/engine";
import { termsOf } from "@minutebook/views";
import type { Conversation, DatasetMessage, Question } from "../datasets/dataset.js";
import { bm25Over, plainWords } from "./bm25.js";

export interface Retrieved {
  /** Messages alone, best first. */
  messages: string[];
  /** Messages and records as the system would serve them, best first. */
  ranking: string[];
  weak?: boolean;
  skipped?: boolean;
}

export interface System {
  label: string;
  /** It is meaningless without an embedder. */
  needsModel?: boolean;
  /** It is run only when asked for. */
  extra?: boolean;
  /** It spends a chat model's tokens, so it is run only when named. */
  paid?: boolean;
  prepare(conversation: Conversation, space: Space): (question: Question, k: number) => Promise<Retrieved>;
}

function baseline(
  label: string,
  termsOfMessage: (message: DatasetMessage) => string[],
  analyse: typeof termsOf,
): System {
  return {
    label,
    prepare({ messages }) {
      const search = bm25Over(messages.map(termsOfMessage));
      return async ({ text }, k) => {
        const found = search(analyse(text), k).flatMap((at) => messages[at]?.id ?? []);
        return { messages: found, ranking: found };
      };
    },
  };
}

function engine(label: string, options: RecallOptions, traits: Partial<System> = {}): System {
  return {
    label,
    ...traits,
    prepare: (_, space) => async (question, k) => {
      const result = await space.recall(question.text, { ...options, k, asker: question.asker });
      const { messages, cited, weak, skipped } = result;
      return { messages: messages.map(({ id }) => id), ranking: cited, weak, skipped: skipped !== undefined };
    },
  };
}

function signed({ speaker, speakerName = speaker, text }: DatasetMessage): string {
  return `${speakerName} ${text}`;
}

function without(signal: Signal): Signal[] {
  return signalSchema.options.filter((each) => each !== signal);
}

/** The derived track finds records, and is scored by the messages that those cite. */
const derived: System = {
  label: "derived track alone",
  prepare: (_, space) => async (question, k) => {
    const { records } = await space.recall(question.text, { k, asker: question.asker, perOwner: k, perSource: k });
    const cited = new Set(records.flatMap(({ supports }) => supports.map(({ id }) => id)));
    return { messages: [...cited].slice(0, k), ranking: records.slice(0, k).map(({ id }) => id) };
  },
};

/** The rows of every table, in order. */
const SYSTEMS: Readonly<Record<string, System>> = {
  bm25: baseline("plain BM25", ({ text }) => plainWords(text), plainWords),
  "bm25-stemmed": baseline("stemmed BM25 with speakers", (each) => termsOf(signed(each)), termsOf),
  dense: engine("dense alone", { signals: ["meaning"], layers: [] }, { needsModel: true }),
  verbatim: engine("verbatim track alone", { signals: without("records"), layers: [] }),
  derived,
  "no-person-layers": engine("without person layers", { layers: ["interaction", "insight"] }),
  "no-group-layers": engine("without group layers", { layers: ["core", "profile"] }),
  "no-words": engine("without words", { signals: without("words") }, { extra: true, needsModel: true }),
  "no-neighbours": engine("without neighbours", { signals: without("neighbours") }, { extra: true }),
  "no-people": engine("without people", { signals: without("people") }, { extra: true }),
  "no-time": engine("without time", { signals: without("time") }, { extra: true }),
  "no-style": engine("without style", { signals: without("style") }, { extra: true }),
  "no-model": engine("no model", { signals: without("meaning") }, { needsModel: true }),
  "chat-plan": engine("a chat model plans", { assist: ["plan"] }, { paid: true }),
  "chat-select": engine("a chat model selects", { assist: ["select"] }, { paid: true }),
  "chat-both": engine("a chat model plans and selects", { assist: ["plan", "select"] }, { paid: true }),
  default: engine("default", {}),
};

/** The usual rows if `names` is absent. `all` adds the ablation of each signal. */
export function chooseSystems(names?: readonly string[]): [string, System][] {
  const known = ["all", ...Object.keys(SYSTEMS)];
  const unknown = names?.find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new MinutebookError("invalid", `There is no system ${quote(unknown)}. Choose from ${known.join(", ")}.`);
  return Object.entries(SYSTEMS).filter(
    ([name, { extra, paid }]) => names?.includes(name) || (!paid && (names ? names.includes("all") : !extra)),
  );
}
