import type { RecordRow } from "@minutebook/client";
import type { ComponentChildren, VNode } from "preact";
import { hrefTo } from "../state/address.js";
import { useScene } from "../state/scene.js";
import { Badge, Lock, Text } from "../ui/inline.js";
import { count, date } from "../ui/words.js";

/** A click on it shows its history and the messages behind it. `children` join its marks. */
export function RecordLine({ row, children }: { row: RecordRow; children?: ComponentChildren }): VNode {
  const { id, owner, source, status, due } = row;
  const { address, nameOf } = useScene();
  const namesSource = row.text.startsWith(`${nameOf(source)}:`);
  return (
    <a class={`record row-link ${status}`} href={hrefTo({ item: id })} aria-current={address.item === id || undefined}>
      <Text most={400}>{row.text}</Text>
      <span class="meta">
        {children}
        {status !== "current" && <Badge>{status}</Badge>}
        {row.outdatedBy && <Badge tone="warn">perhaps outdated</Badge>}
        {row.audience && <Lock audience={row.audience} />}
        {owner !== source && !namesSource && <bdi class="who">said by {nameOf(source)}</bdi>}
        <span>{date(row.time)}</span>
        {row.kind && <span>{[row.progress, row.kind].filter(Boolean).join(" ")}</span>}
        {due && <b>due {date(`${due}T12:00`)}</b>}
        <span class="link">{count(row.supports.length, "message")}</span>
      </span>
    </a>
  );
}
