// A session of Claude Code: JSON Lines of records, some of which hold a turn of Anthropic's API.
import { itemsOfTurn, userOf } from "../chat/assistants.js";
import { type Piece, piecesOf } from "../chat/content.js";
import type { ChatFormat } from "../chat/format.js";
import { filesNamed } from "../files/bundle.js";
import { jsonRows } from "../json/rows.js";
import { fieldsOf, isFields, nameOf } from "../json/values.js";

const TURN = /^(?:user|assistant)$/;
/** What the program keeps beside a project's sessions. */
const SIDE_FILE = /sessions-index\.json|tool-results\/.*|agent-[\w-]+\.meta\.json/;
/** What the program writes into the user's turn. */
const INJECTED =
  /(<(system-reminder|task-notification|(?:local-)?command-[a-z]+|bash-[a-z]+|ide_[a-z_]+)>[\s\S]*?(?:<\/\2>|$)|^\[Request interrupted.*)/g;

export const claudeCode: ChatFormat = {
  name: "claude-code",
  snapshot: true,
  recognises({ row }) {
    // Its SDK and `--output-format stream-json` write `session_id`.
    const { type, message, session_id, sessionId = session_id, ...rest } = row;
    if (TURN.test(String(type))) return isFields(message) && sessionId !== undefined;
    // A session may open with a record of any other type.
    const isOwn = sessionId !== undefined || "leafUuid" in rest || "snapshot" in rest;
    return isOwn && /^(?:summary|system|progress|attachment|mode|\w+-[\w-]+)$/.test(String(type)) && !("text" in rest);
  },
  mainFiles: filesNamed(/.*\.jsonl/, SIDE_FILE),
  async *read(file, context) {
    for await (const { fields, where } of jsonRows(file)) {
      const { type, uuid, timestamp, message, isMeta, isCompactSummary } = fields;
      const { sessionId = fields.session_id, isSidechain = fields.parent_tool_use_id } = fields;
      if (!TURN.test(String(type))) {
        context.skip("events that are not messages");
        continue;
      }
      const pieces = piecesOf(fieldsOf(message).content).flatMap((piece): Piece[] => {
        if (piece.kind || type === "assistant") return [piece];
        if (isMeta || isCompactSummary) return [{ ...piece, kind: "system" }];
        const injected: Piece = { kind: "system", text: piece.text.match(INJECTED)?.join("\n") ?? "" };
        return [{ ...piece, text: piece.text.replace(INJECTED, "").trim() }, injected];
      });
      const turn = {
        where,
        id: nameOf(uuid) && `claude-code:${nameOf(sessionId)}:${nameOf(uuid)}`,
        user: userOf(String(sessionId)),
        // A subagent's "user" is the agent that started it.
        role: isSidechain ? "assistant" : type,
        time: context.times.optional(timestamp, where, "timestamp"),
        channel: nameOf(sessionId),
      };
      yield* itemsOfTurn(turn, pieces, context);
    }
  },
};
