/* The data sets that the ranker learns from, and those that it is only measured on. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import { type Conversation, loadDataset, readText } from "@minutebook/eval";
import { parseChat } from "@minutebook/training";

export interface DataSet {
  name: string;
  headline: "recall" | "precision";
  conversations: Conversation[];
}

const DAY_MS = 86_400_000;
const DATA = "packages/training/data";
const numbered = (kind: string, numbers: number[]): string[] =>
  numbers.map((each) => `${kind}-${String(each).padStart(3, "0")}`);

interface Own {
  /** Our chats are short, so each space holds several, and the evidence of one must be found among all. */
  spaces: string[][];
  /** How many of a space's chats keep their speakers. The others are given to those, or a name alone would find the chat. */
  casts: number;
  /** The file of questions, if it has another name, and the chats whose questions are asked, if not all. */
  asked?: string;
  only?: string[];
  trains?: boolean;
}

const OWN: Record<string, Own> = {
  circles: {
    casts: 2,
    spaces: [
      [1, 2, 3, 4, 5],
      [6, 7, 8, 9],
      [10, 11, 12, 13, 14],
      [15, 16, 17, 18],
    ].map((each) => numbered("circle", each)),
  },
  teams: { casts: 2, spaces: [["team-a01", "team-a02", "team-b01", "team-b02"]] },
  offices: { casts: 6, spaces: [numbered("work", [1, 2, 4, 5, 6, 8])] },
  catchups: { casts: 1, spaces: [["catchup-1", "catchup-2", ...numbered("friends", [20, 32, 65, 88, 91])]] },
  letters: { casts: 1, spaces: [["letters-1", "letters-2", "catchup-1", "catchup-2"]] },
  pals: { casts: 1, spaces: [["pals-1"], ["pals-2"], ["pals-3"], ["pals-4"]] },
  scenes: { casts: 2, spaces: [["scenes-1", "scenes-2", ...numbered("friends", [1, 2, 4, 5])]] },
  assistants: { casts: 1, spaces: [numbered("assistant", [1, 2, 4, 5, 6, 8, 9, 10])] },
  talks: { casts: 1, spaces: [["talk-1", "talk-2", ...numbered("assistant", [12, 13])]] },
  "unseen-talks": {
    asked: "talks",
    trains: false,
    casts: 1,
    spaces: [["talk-3", "talk-4", "talk-1", "talk-2"]],
    only: ["talk-3", "talk-4"],
  },
};

/** Each message must be embedded, so only the meetings with the most questions for their length are used. */
const MEETINGS = 12;

/** What the ranker learns from. `meetings` is of QMSum's training part. LoCoMo's and FriendsQA's licences rule them out. */
export const TRAINING_SETS = [
  ...Object.keys(OWN).filter((name) => OWN[name]?.trains !== false),
  "socialmembench",
  "meetings",
];

/** `folder` holds the public sets, as docs/evaluation.md lays them out. */
export function loadSet(name: string, folder: string): DataSet {
  const own = OWN[name];
  if (own) return loadOwn(name, own);
  if (name !== "meetings") return { ...loadDataset(join(folder, name)), name };
  const conversations = ["Academic", "Committee", "Product"]
    .flatMap((domain) => loadDataset(join(folder, "qmsum", domain, "train")).conversations)
    .sort((a, b) => density(b) - density(a))
    .slice(0, MEETINGS);
  return { name, headline: "precision", conversations };
}

function loadOwn(name: string, { asked = name, trains = true, casts, spaces, only }: Own): DataSet {
  const questions = questionsIn(join(DATA, "recall", `${asked}.questions`));
  const chatOf = (chat: string): Conversation => {
    const [messages, own] = [messagesOf(chat), only?.includes(chat) === false ? [] : (questions.get(chat) ?? [])];
    return { name: chat, messages, questions: trains ? [...own, ...dated(own, messages)] : own };
  };
  const conversations = spaces.map((chats, at) => merged(`${name}-${at + 1}`, chats.map(chatOf), casts));
  return { name, headline: "recall", conversations };
}

/** Some questions again, with a date. People tell of a thing some days after it, and so does the evidence. */
function dated(questions: Conversation["questions"], messages: Conversation["messages"]): Conversation["questions"] {
  const single = questions.filter(({ category, gold }) => ["fact", "reply"].includes(category) && gold.length === 1);
  return single.flatMap((question, at) => {
    if (at % 4 > 0) return [];
    const said = Date.parse(`${messages.find(({ id }) => id === question.gold[0])?.time}`);
    const day = new Date(said - (at % 3) * DAY_MS).toLocaleDateString("en-GB", { dateStyle: "long", timeZone: "UTC" });
    const when = at % 8 === 0 ? `on ${day}` : `in ${day.replace(/^\d+ /, "")}`;
    return { ...question, id: `${question.id}-dated`, text: question.text.replace(/\W*$/, ` ${when}?`) };
  });
}

function density({ questions, messages }: Conversation): number {
  return messages.length < 200 ? 0 : questions.length / messages.length;
}

function messagesOf(chat: string): Conversation["messages"] {
  const file =
    ["recall", "train", "validation"].map((part) => join(DATA, part, `${chat}.chat`)).find(existsSync) ?? chat;
  return parseChat(readText(file), file).messages.map((message) => ({ ...message, type: "message" }));
}

/** After a line `== CHAT`, each line is a kind, the numbers of the messages that hold the evidence, and a question. */
function questionsIn(file: string): Map<string, Conversation["questions"]> {
  const parts = readText(file).split(/^== /m).slice(1);
  return new Map(
    parts.map((part) => {
      const [chat = "", ...lines] = part.trim().split("\n");
      const questions = lines.map((line, at) => {
        const [, category, numbers, text] = /^(\w+) ([\d ]+): (.+)$/.exec(line) ?? [];
        if (!category || !numbers || !text) throw new Error(`${file} has a line that is no question: ${line}`);
        // A program may or may not say who is asking.
        const asker = /^(?:assistant|talk)-/.test(chat) && at % 2 === 0 ? "user" : undefined;
        return { id: `q${at + 1}`, text, category, asker, gold: numbers.split(" ").map((each) => `m${each}`) };
      });
      return [chat, questions];
    }),
  );
}

function merged(name: string, chats: Conversation[], casts: number): Conversation {
  const castOf = ({ messages }: Conversation): string[] => [...new Set(messages.map(({ speaker }) => speaker))];
  const parts = chats.map((chat, at) => {
    const [own, taken] = [castOf(chat), castOf(chats[at % casts] as Conversation)];
    const names = new Map(own.map((speaker, index) => [speaker, taken[index] ?? speaker]));
    const named = new RegExp(`\\b(?:${own.join("|")})\\b`, "g");
    const recast = (text: string): string => text.replace(named, (speaker) => names.get(speaker) ?? speaker);
    const prefixed = (id: string): string => `${chat.name}/${id}`;
    return {
      messages: chat.messages.map((each) => ({
        ...each,
        id: prefixed(each.id),
        speaker: recast(each.speaker),
        text: recast(each.text),
        channel: `${each.channel}-${at + 1}`,
      })),
      questions: chat.questions.map((each) => ({
        ...each,
        id: prefixed(each.id),
        text: recast(each.text),
        gold: each.gold.map(prefixed),
      })),
    };
  });
  const messages = parts
    .flatMap((part) => part.messages)
    .sort((a, b) => Date.parse(`${a.time}`) - Date.parse(`${b.time}`));
  return { name, messages, questions: parts.flatMap((part) => part.questions) };
}
