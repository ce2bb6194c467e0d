// ChatGPT's conversations.json. Each conversation is a tree, in which every regenerated answer starts a branch.
import type { MessageKind } from "@minutebook/core";
import { channelOf, conversationsIn, itemsOfTurn, oldestOf, userOf } from "../chat/assistants.js";
import type { ChatFormat, Context } from "../chat/format.js";
import { filesNamed, nearest } from "../files/bundle.js";
import type { TextFile } from "../files/text.js";
import { type Fields, fieldsOf, isFields, listOf, nameOf } from "../json/values.js";
import { faultAt } from "../where.js";

export const chatgpt: ChatFormat = {
  name: "chatgpt",
  snapshot: true,
  recognises: ({ row }) => isFields(row.mapping) && !("text" in row),
  mainFiles: filesNamed(/conversations(?:-\d+)?\.json/, /user\.json/),
  async *read(file, context) {
    const user = userOf(await ownerOf(file, context));
    for await (const { fields: conversation, where } of conversationsIn(file)) {
      if (!isFields(conversation.mapping)) throw faultAt(where, '"mapping" is missing.', { field: "mapping" });
      const nodes = new Map(Object.entries(conversation.mapping).map(([id, node]) => [id, fieldsOf(node)]));
      const shown = branchOf(nodes, nameOf(conversation.current_node));
      for (const [id, node] of nodes)
        if (node.message && !shown.has(id)) context.skip("messages on abandoned branches");
      const conversationId = nameOf(conversation.conversation_id ?? conversation.id);
      const channel = channelOf(conversation.title) ?? conversationId;
      let created = conversation.create_time;
      for (const node of [...shown].reverse()) {
        const turn = nodes.get(node)?.message;
        if (!isFields(turn)) continue;
        const content = fieldsOf(turn.content);
        const text = withoutMarks(textOf(content));
        if (/thoughts|reasoning/.test(String(content.content_type))) context.skip("a model's reasoning");
        else if (text.trim() === "") context.skip("messages with no text");
        else {
          created = turn.create_time || created;
          const { role, name } = fieldsOf(turn.author);
          const id = conversationId && `chatgpt:${conversationId}:${node}`;
          const time = context.times.optional(created, where, "create_time");
          const piece = { text, tool: nameOf(name), kind: kindOf(role, nameOf(turn.recipient) ?? "all") };
          yield* itemsOfTurn({ where, id, user, role, time, channel }, [piece], context);
        }
      }
    }
  },
};

async function ownerOf(file: TextFile, { bundle, folder }: Context): Promise<string> {
  const account = nearest(bundle, folder, "user.json");
  for await (const { fields } of account ? conversationsIn(account) : []) {
    if (nameOf(fields.id)) return String(fields.id);
  }
  return oldestOf(file, (each) => [each.create_time, each.conversation_id ?? each.id ?? each.mapping]);
}

/** Citations and widgets stand between private-use characters, in 【】, or bare. A name or a link among them is part of the sentence. */
function withoutMarks(text: string): string {
  return text
    .replace(/( ?)\ue200([^\ue200\ue201]*)\ue201/g, (_, space: string, mark: string) => {
      const [type = "", first = "", second = ""] = mark.split("\ue202");
      if (/^(?:url|link|video)/.test(type)) return space + (second.startsWith("http") ? `${first} (${second})` : first);
      if (!type.endsWith("entity")) return "";
      return space + (/^\["[^"]*", ?"((?:[^"\\]|\\.)*)"/.exec(first)?.[1]?.replace(/\\(["\\/])/g, "$1") ?? first);
    })
    .replace(/ ?【[^【】†]{1,40}†[^【】]{0,200}】|[\ue200-\ue206]/g, "")
    .replace(/ ?(?:&#8203;|\u200b)?:?contentReference\[oaicite:\d+\]\{index=\d+\}/g, "")
    .replace(/ ?(?:file)?cite(?:turn\d+[a-z]+\d+)+/g, "");
}

/** The branch that the user last saw, from its leaf to the root. */
function branchOf(nodes: ReadonlyMap<string, Fields>, current: string | undefined): Set<string> {
  let id = current !== undefined && nodes.has(current) ? current : newestLeaf(nodes);
  const branch = new Set<string>();
  for (; id !== undefined && !branch.has(id); id = nameOf(nodes.get(id)?.parent)) branch.add(id);
  return branch;
}

function newestLeaf(nodes: ReadonlyMap<string, Fields>): string | undefined {
  const parents = new Set([...nodes.values()].map(({ parent }) => parent));
  const createdAt = (id: string): number => Number(fieldsOf(nodes.get(id)?.message).create_time) || 0;
  const leaves = [...nodes.keys()].filter((id) => !parents.has(id));
  return leaves.sort((a, b) => createdAt(a) - createdAt(b)).at(-1);
}

function textOf(content: Fields): string {
  const parts = [...listOf(content.parts), content.text, content.result].map((it) => (isFields(it) ? it.text : it));
  return parts.filter(nameOf).join("\n");
}

function kindOf(role: unknown, recipient: string): MessageKind | undefined {
  if (role === "system") return "system";
  if (role === "tool") return "tool_result";
  return recipient === "all" ? undefined : "tool_call";
}
