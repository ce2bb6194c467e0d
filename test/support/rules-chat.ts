import type { MessageRow, Participant, RecordRow } from "@minutebook/core";
import { rulesWriter, validateActions, type WriterWindow } from "@minutebook/writer";

/** "Ana: hello", or a message with more than a speaker and a text. */
export type Line = string | (Pick<MessageRow, "speaker" | "text"> & Partial<MessageRow>);

export interface Outcome {
  current: RecordRow[];
  history: RecordRow[];
  dropped: string[];
}

/** Wednesday 4 March 2026. */
const START_MS = Date.parse("2026-03-04T10:00:00Z");

/** Runs the rules Writer and the validator over a chat, keeping the records in an array. */
export async function chat(lines: readonly Line[], windowSize = 25, known: Participant[] = []): Promise<Outcome> {
  const messages = lines.map((line, at): MessageRow => {
    const [speaker = "", ...text] = typeof line === "string" ? line.split(": ") : [];
    const said = typeof line === "string" ? { speaker, text: text.join(": ") } : line;
    return {
      id: `m${at + 1}`,
      seq: at + 1,
      kind: "speech",
      time: new Date(START_MS + at * 60_000).toISOString(),
      ...said,
    };
  });
  const history: RecordRow[] = [];
  const heads = new Map<string, RecordRow>();
  const dropped: string[] = [];
  const wordsOf = (text: string): string[] => text.toLowerCase().match(/\w{3,}/g) ?? [];
  for (let from = 0; from < messages.length; from += windowSize) {
    const records = [...heads.values()];
    const spoken = messages.slice(0, from + windowSize);
    const ids = new Set([...spoken.map(({ speaker }) => speaker), ...records.map(({ owner }) => owner)]);
    const others = [...ids].filter(
      (id) => id !== "GROUP" && !known.some((each) => each.id === id || each.aliases.includes(id)),
    );
    const window: WriterWindow = {
      messages: spoken.slice(from),
      earlier: spoken.slice(Math.max(0, from - 4), from),
      roster: [...known, ...others.map((id) => ({ id, name: id, aliases: [], spoke: true }))],
      records,
      memory: {
        recent: (limit) => records.slice(-limit),
        byMatter: (owner, matter) => records.filter((each) => each.owner === owner && each.matter === matter),
        related: (text, { owner } = {}) =>
          records.filter(
            (each) =>
              (owner ?? each.owner) === each.owner && wordsOf(each.text).some((word) => wordsOf(text).includes(word)),
          ),
      },
    };
    const reply = await rulesWriter().write(window, new AbortController().signal);
    const valid = validateActions(reply, window, {
      record(id) {
        const record = records.find((each) => each.id === id);
        return record && { ...record, supports: record.supports.map((each) => each.id), said: { timeMs: 0, seq: 0 } };
      },
      worded: () => records.map(({ id }) => id),
      textOfMessage: () => undefined,
      isStruck: () => false,
    });
    dropped.push(...valid.dropped);
    const first = history.length;
    for (const action of valid.records) {
      const { owner, source, layer, text, matter, supports } = action;
      const id = `r${history.length}`;
      const target =
        typeof action.supersedes === "number" ? `r${first + action.supersedes}` : (action.supersedes ?? id);
      const chain = history.find((each) => each.id === target)?.chain ?? id;
      const time =
        messages
          .filter((each) => supports.includes(each.id))
          .map((each) => each.time)
          .sort()
          .at(-1) ?? "";
      const record: RecordRow = {
        id,
        seq: history.length,
        owner,
        source,
        layer,
        text,
        matter,
        time,
        chain,
        status: "current",
        supports: supports.map((each) => ({ id: each })),
      };
      history.push(record);
      if (time >= (heads.get(chain)?.time ?? "")) heads.set(chain, record);
    }
  }
  return { current: [...heads.values()], history, dropped };
}
