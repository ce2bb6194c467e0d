import { MinutebookError } from "@minutebook/core";
import { actionSchema, STRUCK, type ValidatedReply, validateActions } from "@minutebook/writer";
import type { Revision } from "./revision.js";
import type { Shown } from "./window.js";

/** What is kept of a Writer's reply. A window that is read again is held to more, since records give way to it. */
export function reviewReply(reply: unknown, { window, stored }: Shown, revision?: Revision): ValidatedReply {
  if (!revision || !Array.isArray(reply)) return validateActions(reply, window, stored);
  const revived: string[] = [];
  const allowed = reply.map((input, index) => {
    const action = actionSchema.safeParse(input).data;
    if (!action || !("text" in action) || !revision.revives(action)) return input;
    revived.push(`action ${index} ${STRUCK}`);
    return { op: "NOOP" };
  });
  const { records, repeats, dropped } = validateActions(allowed, window, stored);
  if (records.length + repeats.length === 0 && dropped.length > 0 && !dropped.some((why) => why.endsWith(STRUCK))) {
    throw new MinutebookError(
      "invalid",
      `The Writer gave no valid action, so the earlier records stay: ${dropped[0]}.`,
    );
  }
  return { records, repeats, dropped: [...revived, ...dropped] };
}
