import { canonicalJson, type DraftOf, membersOf } from "@minutebook/core";

type Message = DraftOf<"message">;

/** An export shows each message as it is today. If it was edited since `first` was stored, this is that edit. */
export function editOf(
  message: Message,
  first: Message,
  stored: (id: string) => Message | undefined,
): Message | undefined {
  let latest = first;
  for (let edit = 1; ; edit++) {
    if (editedAt(message) <= editedAt(latest)) return undefined;
    const id = `${first.id}#${edit}`;
    const next = stored(id);
    if (next) latest = next;
    else if (message.text === latest.text) return undefined;
    else return { ...message, id, supersedes: latest.id, speaker: latest.speaker, audience: latest.audience };
  }
}

export function editedAt({ metadata }: Message): number {
  return typeof metadata?.editedAt === "string" ? Date.parse(metadata.editedAt) : 0;
}

/** The fields in which a stored copy differs from what its file says now. An edit is no such difference. */
export function differencesOf(message: Message, copy: Message): string[] {
  const said = (each: Message): Record<string, unknown> => ({
    speaker: each.speaker,
    text: editedAt(message) === editedAt(copy) ? each.text : undefined,
    time: each.time,
    attachments: each.attachments,
    callId: each.callId,
    // An edit takes these from what it edits.
    ...(message.supersedes === undefined && {
      audience: membersOf(each),
      channel: each.channel,
      kind: each.kind ?? "speech",
    }),
  });
  const [now, then] = [said(message), said(copy)];
  return Object.keys(now).filter((field) => canonicalJson(now[field]) !== canonicalJson(then[field]));
}
