import type { WriterAction } from "../actions.js";
import type { WriterWindow } from "../contract.js";
import { sentencesOf } from "../quoting/sentences.js";
import { recordOf } from "../quoting/statement.js";
import { read } from "./read.js";

const MOST_A_MESSAGE = 8;
/** With no model to tell an assistant's drafts and explanations from its own words, neither is kept. */
const ASSISTANT = /\bassistant$/i;

export function writeWindow({ messages, roster, memory }: WriterWindow): WriterAction[] {
  const actions: WriterAction[] = [];
  const filed = new Map<string, { index: number; message: string }>();
  for (const message of messages.filter(({ speaker }) => !ASSISTANT.test(speaker))) {
    const found = sentencesOf(message.text).flatMap(({ text }) => {
      const statement = read(text, message.speaker, roster);
      return statement ? [{ ...statement, said: { message, text } }] : [];
    });
    for (const { matter, ...statement } of found.slice(0, MOST_A_MESSAGE)) {
      const record = { ...recordOf(statement), matter };
      // What people say of someone else stands beside that person's own words, and beside each other's.
      const isRival = ({ source, layer }: { source: string; layer: string }): boolean =>
        source === record.source || (layer !== "profile" && layer === record.layer);
      const key = JSON.stringify([record.owner, matter, record.layer === "profile" && record.source]);
      const earlier = filed.get(key);
      const target = matter && (earlier?.index ?? memory.byMatter(record.owner, matter).find(isRival)?.id);
      const isChange = target !== undefined && earlier?.message !== message.id;
      filed.set(key, { index: actions.length, message: message.id });
      actions.push(isChange ? { op: "UPDATE", target, ...record } : { op: "ADD", ...record });
    }
  }
  return actions;
}
