import { basename, dirname, relative, resolve, sep } from "node:path";
import { MinutebookError, oneLine, quote } from "@minutebook/core";
import { readBeam } from "./beam.js";
import type { Conversation, Dataset } from "./dataset.js";
import { readEverMemBench } from "./evermembench.js";
import { repeatIn } from "./fields.js";
import { filesAt, readText } from "./files.js";
import { readGroupMemBench } from "./groupmembench.js";
import { readLocomo } from "./locomo.js";
import { readLongMemEval } from "./longmemeval.js";
import { readNative } from "./native.js";
import { readQmsum } from "./qmsum.js";
import { readSocialMemBench } from "./socialmembench.js";

interface Layout {
  /** The names of the files that hold conversations, and a key that only this layout has. */
  name: RegExp;
  key?: string;
  read(file: string): Conversation[];
}

const LAYOUTS: Readonly<Record<string, Layout>> = {
  native: { name: /^messages\.jsonl$/, read: readNative },
  locomo: { name: /\.json$/, key: "dia_id", read: readLocomo },
  qmsum: { name: /\.jsonl?$/, key: "meeting_transcripts", read: readQmsum },
  socialmembench: { name: /\.json$/, key: "speaker_display_name", read: readSocialMemBench },
  groupmembench: { name: /\.json$/, key: "msg_node", read: readGroupMemBench },
  evermembench: { name: /^dialogue\.json$/, read: readEverMemBench },
  longmemeval: { name: /^[^.]*(?:\.json)?$/, key: "haystack_sessions", read: readLongMemEval },
  beam: { name: /^chat\.json$/, read: readBeam },
};

/** Reads a file, or every conversation under a folder, telling the layout from the files unless it is given. */
export function loadDataset(path: string, only?: string): Dataset {
  // Training splits are for calibration. They are scored only when the path leads into one.
  const files = filesAt(path).filter((file) => !relative(path, file).split(sep).includes("train"));
  for (const [layout, { name, key, read }] of Object.entries(LAYOUTS)) {
    if (only && only !== layout) continue;
    const own = files.filter((file) => name.test(basename(file)) && (!key || readText(file).includes(`"${key}"`)));
    const conversations = distinct(own.flatMap((file) => read(file).map((each) => ({ file, each }))));
    if (conversations.length > 0)
      return { layout, headline: layout === "qmsum" ? "precision" : "recall", conversations };
  }
  throw new MinutebookError(
    "invalid",
    `${oneLine(path)} holds no data set in a known layout (${only ?? Object.keys(LAYOUTS).join(", ")}). ` +
      "For your own, put messages.jsonl and questions.jsonl in one folder.",
  );
}

/** Runs are joined on the names of conversation and question, so neither may repeat. */
function distinct(found: { file: string; each: Conversation }[]): Conversation[] {
  const names = new Set<string>();
  return found.map(({ file, each }) => {
    let name = each.name;
    for (let folder = dirname(resolve(file)); names.has(name); folder = dirname(folder)) {
      name = `${basename(folder)}/${name}`;
    }
    names.add(name);
    const twice = repeatIn(each.questions, ({ id }) => id);
    if (twice) throw new MinutebookError("invalid", `${quote(name)} has two questions with the id ${quote(twice.id)}.`);
    // The published sets name some evidence twice, and some that is no message.
    const ids = new Set(each.messages.map(({ id }) => id));
    const resolved = (gold: string[]): string[] => [...new Set(gold)].filter((id) => ids.has(id));
    return { ...each, name, questions: each.questions.map((asked) => ({ ...asked, gold: resolved(asked.gold) })) };
  });
}
