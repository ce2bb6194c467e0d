import type { MessageRow } from "@minutebook/core";
import type { ComponentChildren, VNode } from "preact";
import { hrefTo } from "../state/address.js";
import { orNull } from "../state/load.js";
import { useRead, useScene } from "../state/scene.js";
import { Avatar, Badge, ItemLink, Lock, LongText } from "../ui/inline.js";
import { clip, moment } from "../ui/words.js";
import { EventLink } from "./event.js";

const MOST_ATTACHMENTS = 10;

interface Props {
  /** A row of the transcript, a recalled message, or the event itself. */
  row: Omit<MessageRow, "time" | "kind"> & Partial<Pick<MessageRow, "time" | "kind">>;
  showTime?(iso: string): string;
  children?: ComponentChildren;
}

export function Message({ row, showTime = moment, children }: Props): VNode {
  const { nameOf } = useScene();
  const { kind = "speech", speakerName = nameOf(row.speaker) } = row;
  const attached = row.attachments?.slice(0, MOST_ATTACHMENTS).map(({ uri }) => `Attached: ${clip(uri, 200)}`);
  return (
    <article class={kind === "speech" ? "message" : "message machine"}>
      <Avatar id={row.speaker} name={speakerName} />
      <header class="meta">
        <bdi class="who">{speakerName}</bdi>
        {row.time && <time title={row.time}>{showTime(row.time)}</time>}
        {row.channel && <bdi>#{row.channel}</bdi>}
        {kind !== "speech" && <Badge>{kind.replace("_", " ")}</Badge>}
        {row.audience && <Lock audience={row.audience} />}
        {row.supersedes && <ItemLink id={row.supersedes}>edited</ItemLink>}
        {row.replyTo && <ItemLink id={row.replyTo}>in reply</ItemLink>}
        <ItemLink id={row.id} class="id">
          {clip(row.id, 14)}
        </ItemLink>
      </header>
      <LongText>{row.text}</LongText>
      {attached && <div class="muted text">{attached.join("\n")}</div>}
      {children && <footer class="meta">{children}</footer>}
    </article>
  );
}

/** It lifts whatever filter would hide the message. */
export function ConversationLink({ id }: { id: string }): VNode {
  const { until } = useScene().lens;
  return (
    <a href={hrefTo({ panel: "conversation", message: id, speaker: "", channel: "", until })}>Show in conversation</a>
  );
}

/** What something cites, as it stands at the slider's position. */
export function CitedMessage({ id }: { id: string }): VNode {
  const event = useRead((space, lens) => orNull(space.get(id, { ...lens, describe: true })), [id]);
  if (event?.type !== "message")
    return (
      <p>
        <EventLink id={id} event={event} />
      </p>
    );
  return (
    <Message row={event}>
      {event.status === "valid" ? <ConversationLink id={id} /> : <Badge>{event.status}</Badge>}
    </Message>
  );
}
