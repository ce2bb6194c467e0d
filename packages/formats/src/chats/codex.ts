// A session of Codex: JSON Lines of { timestamp, type, payload }. Most of what is said is there twice: as an
// `event_msg`, as the user saw it, and as a `response_item`, among all that the program told the model.
// The earliest sessions hold the latter alone, with no envelope.
import { itemsOfTurn, userOf } from "../chat/assistants.js";
import { type Piece, piecesOf, sortOf } from "../chat/content.js";
import type { ChatFormat } from "../chat/format.js";
import type { TextFile } from "../files/text.js";
import { jsonRows } from "../json/rows.js";
import { type Fields, fieldsOf, isFields, nameOf } from "../json/values.js";

const SPOKEN = /^(?:user|agent)_?message$/i;
const INJECTED = /^\s*(?:<[a-z]+_[a-z_]+>|# AGENTS\.md)/;

export const codex: ChatFormat = {
  name: "codex",
  snapshot: true,
  recognises: ({ row }) =>
    isFields(row.payload)
      ? /^(?:session_meta|turn_context|event_msg|response_item)$/.test(String(row.type))
      : /^id,timestamp,instructions(?:,git)?$/.test(String(Object.keys(row))),
  async *read(file, context) {
    const shown = await rolesShown(file);
    let session: { user: string; id: string } | undefined;
    let number = 0;
    for await (const { fields, where } of jsonRows(file)) {
      const payload = payloadOf(fields);
      if (!session) {
        const id = fields.type === "session_meta" || !fields.payload ? nameOf(payload.id) : undefined;
        const user = userOf(id ?? JSON.stringify(fields));
        session = { user, id: id ?? user.replace("user", "session") };
      }
      const id = `codex:${session.id}:${++number}`;
      const pieces = piecesOfPayload(payload, shown);
      const time = pieces && context.times.optional(fields.timestamp, where, "timestamp");
      const turn = { where, id, user: session.user, role: roleOf(payload), time, channel: session.id };
      if (pieces) yield* itemsOfTurn(turn, pieces, context);
      else context.skip("events that are not messages, or that repeat one");
    }
  },
};

/** Later versions wrap what the user saw in an `item_completed`. */
function payloadOf(fields: Fields): Fields {
  const payload = fieldsOf(fields.payload ?? fields);
  const item = fieldsOf(payload.item);
  return payload.type === "item_completed" && SPOKEN.test(String(item.type)) ? item : payload;
}

function roleOf({ type, role }: Fields): unknown {
  return role ?? (/^user/i.test(String(type)) ? "user" : "assistant");
}

/** Those whose words the session has as events. */
async function rolesShown(file: TextFile): Promise<Set<unknown>> {
  const roles = new Set();
  for await (const { fields } of jsonRows(file)) {
    const payload = payloadOf(fields);
    if (SPOKEN.test(String(payload.type)) && roles.add(roleOf(payload)).size === 2) break;
  }
  return roles;
}

function piecesOfPayload(payload: Fields, shown: ReadonlySet<unknown>): Piece[] | undefined {
  const type = String(payload.type);
  if (SPOKEN.test(type)) return piecesOf(payload.message ?? payload.content);
  if (sortOf(type) === "tool") return piecesOf(payload);
  if (type !== "message" || shown.has(payload.role === "assistant" ? "assistant" : "user")) return undefined;
  const isSpeech = ({ text }: Piece): boolean =>
    payload.role === "assistant" || (payload.role === "user" && !INJECTED.test(text));
  return piecesOf(payload.content).map((piece) => (isSpeech(piece) ? piece : { ...piece, kind: "system" }));
}
