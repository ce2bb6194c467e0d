import type { MessageRow } from "@minutebook/client";
import type { ComponentChildren, VNode } from "preact";
import { hrefTo } from "../state/address.js";
import { orNull } from "../state/load.js";
import { useRead, useScene } from "../state/scene.js";
import { Avatar, Badge, ItemLink, Lock, StatusBadge, Words } from "../ui/parts.js";
import { Loaded } from "../ui/states.js";
import { clip, moment } from "../ui/words.js";
import { Gist } from "./gist.js";

type Said = Omit<MessageRow, "time" | "kind"> & Partial<Pick<MessageRow, "time" | "kind">>;

export function Message(props: { row: Said; showTime?(iso: string): string; children?: ComponentChildren }): VNode {
  const { row, showTime = moment, children } = props;
  const { nameOf } = useScene();
  const name = row.speakerName ?? nameOf(row.speaker);
  const isSpeech = (row.kind ?? "speech") === "speech";
  return (
    <article class={isSpeech ? "message" : "message machine"}>
      <Avatar id={row.speaker} name={name} />
      <div>
        <header>
          <bdi class="who">{name}</bdi>
          {row.time && (
            <time dateTime={row.time} title={row.time}>
              {showTime(row.time)}
            </time>
          )}
          {row.channel && <bdi>#{row.channel}</bdi>}
          {!isSpeech && <Badge>{row.kind?.replace("_", " ")}</Badge>}
          {row.audience && <Lock audience={row.audience} />}
          {row.supersedes && <ItemLink id={row.supersedes}>edited</ItemLink>}
          {row.replyTo && <ItemLink id={row.replyTo}>in reply</ItemLink>}
          <ItemLink id={row.id} />
        </header>
        <Words>{row.text}</Words>
        {row.attachments?.slice(0, 10).map(({ uri }) => (
          <div key={uri} class="muted text">
            Attached: {clip(uri, 200)}
          </div>
        ))}
        {children}
      </div>
    </article>
  );
}

/** It lifts whatever filter would hide the message. */
export function ConversationLink({ id }: { id: string }): VNode {
  const { until } = useScene().lens;
  return (
    <a class="small" href={hrefTo({ panel: "conversation", message: id, speaker: "", channel: "", until })}>
      Show in conversation
    </a>
  );
}

/** What something cites, as it stands at the slider's position. */
export function Cited({ id }: { id: string }): VNode {
  const event = useRead((space, lens) => orNull(space.get(id, lens)), [id]);
  return (
    <Loaded from={event}>
      {(found) =>
        found?.type === "message" ? (
          <Message row={found}>
            {found.status === "valid" ? <ConversationLink id={id} /> : <StatusBadge status={found.status ?? ""} />}
          </Message>
        ) : (
          <p class="text">
            {found ? (
              <ItemLink id={id}>
                <Gist event={found} />
              </ItemLink>
            ) : (
              <span class="muted">A message that is erased, or out of view.</span>
            )}
          </p>
        )
      }
    </Loaded>
  );
}
