import {
  type Draft,
  EVERYONE,
  type ImportedMessage,
  type ImportedMessages,
  type ImportOptions,
  type ImportResult,
  LIMITS,
  MinutebookError,
  parseEvent,
  type Receipt,
} from "@minutebook/core";
import { chatOptionsOf } from "@minutebook/formats";
import type { SpaceHandle } from "../handle.js";
import { ContentKeys } from "./content-keys.js";
import { type Proposal, withId } from "./plan.js";

const BATCH_EVENTS = 1000;
/** More than a header and a salt add to a message, the space's name and the key aside. */
const ENVELOPE_BYTES = 320;

/** Stores one chat of any length as a series of commits. Those before a refused one stay; importing again is safe. */
export async function importMessages(
  handle: SpaceHandle,
  messages: ImportedMessages,
  { onProgress, public: isPublic, audience }: ImportOptions,
): Promise<ImportResult> {
  if (typeof messages !== "object" || !messages || !(Symbol.iterator in messages || Symbol.asyncIterator in messages)) {
    throw new MinutebookError("invalid", "The messages must be an array or an iterable.");
  }
  const chosen = chatOptionsOf({ public: isPublic, audience }).audience;
  async function* proposals(): AsyncGenerator<Proposal> {
    const keys = new ContentKeys();
    let index = 0;
    for await (const message of messages) {
      const given = parseMessage(message, index++);
      const contentKey = keys.next(given);
      const draft = chosen ? { ...given, audience: chosen === EVERYONE ? undefined : chosen } : given;
      yield draft.id === undefined ? { draft, contentKey } : withId(draft);
    }
  }
  return commitInBatches(handle, proposals(), onProgress);
}

export async function commitInBatches(
  handle: SpaceHandle,
  stream: AsyncIterable<Proposal>,
  onProgress: ImportOptions["onProgress"],
): Promise<ImportResult> {
  const { space, key, participant, audience } = handle;
  const result: ImportResult = { imported: 0, duplicates: 0, skipped: 0, head: 0 };
  const overhead = ENVELOPE_BYTES + Buffer.byteLength(JSON.stringify([space, key]));
  let proposals: Proposal[] = [];
  let bytes = overhead;

  const flush = async (): Promise<void> => {
    const before = result.imported + result.duplicates;
    const receipts = await handle
      .commit({ proposals, participant, audience, acknowledgeEarly: true })
      .catch((error: unknown): Receipt[] => {
        throw renumbered(error, before);
      });
    for (const { status, seq } of receipts) {
      result.head = Math.max(result.head, seq);
      result[status === "accepted" ? "imported" : "duplicates"]++;
      if (status === "erased") result.erased = (result.erased ?? 0) + 1;
    }
    [proposals, bytes] = [[], overhead];
    onProgress?.({ ...result });
  };

  for await (const proposal of stream) {
    const size = overhead + Buffer.byteLength(JSON.stringify(proposal.draft));
    if (proposals.length === BATCH_EVENTS || (proposals.length > 0 && bytes + size > LIMITS.commitBytes)) await flush();
    proposals.push(proposal);
    bytes += size;
  }
  await flush();
  return { ...result, head: (await handle.fresh()).row.head };
}

function parseMessage(message: ImportedMessage, index: number): Extract<Draft, { type: "message" }> {
  const input = typeof message === "object" && message ? { ...message, type: message.type ?? "message" } : message;
  const draft = parseEvent(input, `Message ${index + 1}`, index);
  if (draft.type === "message") return draft;
  const fault = `Message ${index + 1}: "type" must be message; use append for a ${draft.type}.`;
  throw new MinutebookError("invalid", fault, { index, field: "type" });
}

/** Makes an error about one commit speak of the whole stream. */
function renumbered(error: unknown, before: number): unknown {
  if (!(error instanceof MinutebookError) || error.index === undefined) return error;
  const index = before + error.index;
  const message = error.message.replace(/^Event \d+/, `Message ${index + 1}`);
  return new MinutebookError(error.code, message, { cause: error, index, field: error.field });
}
