import { count, type RecordRow, type StateOptions } from "@minutebook/core";
import type { ComponentChildren, VNode } from "preact";
import { hrefTo } from "../state/address.js";
import { useRead, useScene } from "../state/scene.js";
import { Badge, Lock, Name, Text } from "../ui/inline.js";
import { Card, List } from "../ui/layout.js";
import { atMost, date, isoDate } from "../ui/words.js";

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

const MOST = 500;

/** The soonest due first. One is overdue if the conversation has passed its day. */
export function Commitments({ of }: { of?: Pick<StateOptions, "owner" | "subject"> }): VNode {
  const { lens, nameOf } = useScene();
  const rows = useRead((space) => space.state({ ...lens, ...of, progress: "open", newestFirst: true, limit: MOST }));
  const now = useRead(async (space) => lens.until ?? (await space.messages({ ...lens, limit: 1 }))[0]?.time);
  const soonestFirst = rows?.toSorted((a, b) => (a.due ?? "9").localeCompare(b.due ?? "9"));
  return (
    <Card title="Open commitments" aside={atMost(rows, MOST)}>
      <List of={soonestFirst} first={6} empty="No promise is open.">
        {(row) => (
          <RecordLine key={row.id} row={row}>
            {!row.text.startsWith(`${nameOf(row.owner)}:`) && <Name id={row.owner} />}
            {row.due && now && row.due < isoDate(now) && <Badge tone="bad">overdue</Badge>}
          </RecordLine>
        )}
      </List>
    </Card>
  );
}
