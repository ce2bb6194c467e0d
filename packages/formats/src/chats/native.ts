// JSON Lines or a JSON array of messages: Minutebook's own, or the turns of a chat API.
import { type ColumnMap, foldKey, matchColumns, namesMessage } from "../chat/columns.js";
import { outputText } from "../chat/content.js";
import type { ChatFormat } from "../chat/format.js";
import { itemsOfRow } from "../chat/row.js";
import { Row } from "../chat/row-values.js";
import { jsonRows, type Layout } from "../json/rows.js";
import { type Fields, isBlank, nameOf } from "../json/values.js";

const LISTS =
  /^(?:(?:chat)?messages|conversations?|chats|list|contents|turns|history|events|data|items|records|rows|results)$/;

export function messageLayout(chosen: ColumnMap = {}): Layout & Required<Pick<Layout, "isRow">> {
  return {
    holdsRows: (key) => LISTS.test(foldKey(key)),
    describesRows: (key) => ["audience", "channel"].some((field) => field in matchColumns([key])),
    isRow: (fields) => namesMessage(Object.keys(fields), chosen),
  };
}

export const native: ChatFormat = {
  name: "json",
  statesAudience: true,
  recognises: ({ lines }) => lines.length === 0,
  async *read(file, context) {
    const chosen = context.columns;
    let [shape, columns]: [unknown[], ColumnMap] = [[], {}];
    let [wrapper, inherited]: [Fields | undefined, ReturnType<typeof inheritedFrom>] = [undefined, {}];
    let wrappers = 0;
    for await (const row of jsonRows(file, messageLayout(chosen))) {
      const { fields, where } = row;
      if (row.wrapper !== wrapper) {
        [wrapper, wrappers] = [row.wrapper, wrappers + 1];
        inherited = inheritedFrom(wrapper ?? {});
        // Anthropic's requests keep the system prompt beside the turns.
        const text = "role" in fields ? outputText(wrapper?.system) : "";
        const part = { side: "other", wrapper: wrappers } as const;
        if (text) yield { where, part, message: { ...inherited, speaker: "system", kind: "system", text } };
      }
      // A null does not hide a synonym that has the value.
      const keys = Object.keys(fields);
      const filled = keys.filter((key) => !isBlank(fields[key]));
      const rowShape = [...keys, undefined, ...filled];
      if (rowShape.length !== shape.length || rowShape.some((key, at) => key !== shape[at]))
        [shape, columns] = [rowShape, { ...matchColumns(keys, chosen), ...matchColumns(filled, chosen) }];
      for (const item of itemsOfRow(fields, columns, where, context)) {
        item.message.channel ??= inherited.channel;
        item.message.audience ??= inherited.audience;
        if (item.part) item.part.wrapper = wrappers;
        yield item;
      }
    }
  },
};

function inheritedFrom(wrapper: Fields): { channel?: string; audience?: unknown } {
  const keys = Object.keys(wrapper).filter((key) => !LISTS.test(foldKey(key)));
  const row = new Row(wrapper, matchColumns(keys));
  return { channel: nameOf(row.name("channel")) ?? nameOf(wrapper.title), audience: row.names("audience") };
}
