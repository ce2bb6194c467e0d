import type { StateOptions } from "@minutebook/core";
import type { VNode } from "preact";
import { useRead } from "../state/scene.js";
import { Badge, Card, Name, Some } from "../ui/parts.js";
import { Loaded } from "../ui/states.js";
import { atMost, dayOf } from "../ui/words.js";
import { RecordLine } from "./record.js";

const MOST = 500;

/** The soonest due first. One is overdue if the conversation has passed its day. */
export function Commitments({ of }: { of?: Pick<StateOptions, "owner" | "subject"> }): VNode {
  const open = useRead(async (space, lens) => {
    const [rows, [last]] = await Promise.all([
      space.state({ ...lens, ...of, progress: "open", newestFirst: true, limit: MOST }),
      lens.until ? [{ time: lens.until }] : space.messages({ ...lens, limit: 1 }),
    ]);
    return { rows: rows.sort((a, b) => (a.due ?? "9").localeCompare(b.due ?? "9")), today: last && dayOf(last.time) };
  });
  return (
    <Card title="Open commitments" aside={open.value && atMost(open.value.rows.length, MOST)}>
      <Loaded from={open}>
        {({ rows, today = "" }) => (
          <div>
            <Some of={rows} step={6}>
              {(row) => (
                <RecordLine key={row.id} row={row}>
                  <b>
                    <Name id={row.owner} />
                  </b>
                  {row.due && row.due < today && <Badge tone="bad">overdue</Badge>}
                </RecordLine>
              )}
            </Some>
            {rows.length === 0 && <p class="muted">No promise is open.</p>}
          </div>
        )}
      </Loaded>
    </Card>
  );
}
