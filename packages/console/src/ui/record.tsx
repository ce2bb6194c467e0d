import type { RecordRow } from "@minutebook/client";
import type { ComponentChildren, VNode } from "preact";
import { hrefTo } from "../state/address.js";
import { useScene } from "../state/scene.js";
import { Name, StatusBadge } from "./parts.js";
import { clip, count, date } from "./words.js";

/** A click on it shows the messages behind it. */
export function RecordLine(props: { row: RecordRow; withSource: boolean; children?: ComponentChildren }): VNode {
  const { row, withSource, children } = props;
  return (
    <div class={`record ${row.status}`}>
      <a href={hrefTo({ item: row.id })} aria-current={useScene().address.item === row.id || undefined}>
        <span class="text" dir="auto">
          {clip(row.text, 400)}
        </span>
        <span class="meta">
          {row.status !== "current" && <StatusBadge status={row.status} />}
          {withSource && (
            <b>
              said by <Name id={row.source} />
            </b>
          )}
          <span>{date(row.time)}</span>
          <span>{[row.progress, row.kind ?? row.layer, row.due && `due ${row.due}`].filter(Boolean).join(" ")}</span>
          {row.outdatedBy && <b>perhaps outdated</b>}
          <span class="behind">{count(row.supports.length, "message")}</span>
        </span>
      </a>
      {children}
    </div>
  );
}
