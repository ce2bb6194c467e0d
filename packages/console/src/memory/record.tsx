import type { RecordRow } from "@minutebook/client";
import type { ComponentChildren, VNode } from "preact";
import { hrefTo } from "../state/address.js";
import { useScene } from "../state/scene.js";
import { Badge, Lock, StatusBadge } from "../ui/parts.js";
import { clip, count, date, dateOfDay } from "../ui/words.js";

/** A click on it shows its history and the messages behind it. `children` join its marks. */
export function RecordLine({ row, children }: { row: RecordRow; children?: ComponentChildren }): VNode {
  const { id, owner, source, status, due } = row;
  const { address, nameOf } = useScene();
  const isOpen = address.item === id;
  const namesSource = row.text.startsWith(`${nameOf(source)}:`);
  return (
    <a class={`record ${status}`} href={hrefTo({ item: id })} aria-current={isOpen || undefined}>
      <span class="text" dir="auto">
        {clip(row.text, 400)}
      </span>
      <span class="meta">
        {children}
        {status !== "current" && <StatusBadge status={status} />}
        {row.outdatedBy && <Badge tone="warn">perhaps outdated</Badge>}
        {row.audience && <Lock audience={row.audience} />}
        {owner !== source && !namesSource && (
          <b>
            said by <bdi>{nameOf(source)}</bdi>
          </b>
        )}
        <span>{date(row.time)}</span>
        {row.kind && <span>{[row.progress, row.kind].filter(Boolean).join(" ")}</span>}
        {due && <b>due {dateOfDay(due)}</b>}
        <span class="behind">{count(row.supports.length, "message")}</span>
      </span>
    </a>
  );
}
