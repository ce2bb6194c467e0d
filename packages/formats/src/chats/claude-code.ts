// A session of Claude Code: JSON Lines of records, some of which hold a turn of Anthropic's API.
import { itemsOfTurn, userOf } from "../chat/assistants.js";
import { type Piece, piecesOf } from "../chat/content.js";
import type { ChatFormat } from "../chat/format.js";
import { jsonRows } from "../json/rows.js";
import { fieldsOf, isFields, nameOf } from "../json/values.js";

const TURN = /^(?:user|assistant)$/;
/** What the program keeps beside a project's sessions. */
const SIDE_FILE = /(?:^|\/)(?:sessions-index\.json$|tool-results\/|agent-[\w-]+\.meta\.json$)/;
/** What the program writes into the user's turn. */
const INJECTED =
  /(<(system-reminder|task-notification|(?:local-)?command-[a-z]+|bash-[a-z]+|ide_[a-z_]+)>[\s\S]*?(?:<\/\2>|$)|^\[Request interrupted.*)/g;

export const claudeCode: ChatFormat = {
  name: "claude-code",
  snapshot: true,
  recognises({ json }) {
    // Its SDK and `--output-format stream-json` write `session_id`.
    const { type, message, session_id, sessionId = session_id, ...rest } = json?.fields ?? {};
    if (TURN.test(String(type))) return isFields(message) && sessionId !== undefined;
    // A session may open with a record of any other type.
    const isOwn = sessionId !== undefined || "leafUuid" in rest || "snapshot" in rest;
    return isOwn && /^(?:summary|system|progress|attachment|mode|\w+-[\w-]+)$/.test(String(type)) && !("text" in rest);
  },
  mainFiles: (paths) =>
    paths.some((path) => SIDE_FILE.test(path)) ? paths.filter((path) => path.endsWith(".jsonl")) : [],
  async *read(file, context) {
    for await (const { fields, where } of jsonRows(file, { holdsRows: () => false })) {
      const { type, uuid, timestamp, message, isMeta, isCompactSummary } = fields;
      const { sessionId = fields.session_id, isSidechain = fields.parent_tool_use_id } = fields;
      if (!TURN.test(String(type))) {
        yield { where, skipped: "events that are not messages" };
        continue;
      }
      const pieces = piecesOf(fieldsOf(message).content).flatMap((piece): Piece[] => {
        if (piece.kind || type === "assistant") return [piece];
        if (isMeta || isCompactSummary) return [{ ...piece, kind: "system" }];
        const injected = piece.text.match(INJECTED)?.join("\n") ?? "";
        return [
          { ...piece, text: piece.text.replace(INJECTED, "").trim() },
          { kind: "system", text: injected },
        ];
      });
      const turn = {
        where,
        id: nameOf(uuid) && `claude-code:${nameOf(sessionId)}:${nameOf(uuid)}`,
        user: userOf(String(sessionId)),
        // A subagent's "user" is the agent that started it.
        role: isSidechain ? "assistant" : type,
        time: timestamp ? context.times.read(timestamp, where, "timestamp") : undefined,
        channel: nameOf(sessionId),
      };
      yield* itemsOfTurn(turn, pieces, context);
    }
  },
};
