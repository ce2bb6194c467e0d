import type { StateOptions } from "@minutebook/core";
import type { VNode } from "preact";
import { useRead, useScene } from "../state/scene.js";
import { Badge, Name } from "../ui/inline.js";
import { Card, List } from "../ui/layout.js";
import { atMost, isoDate } from "../ui/words.js";
import { RecordLine } from "./record.js";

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
