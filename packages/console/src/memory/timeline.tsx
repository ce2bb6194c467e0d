// How a matter changed, and the changes that the Writer was not sure of.
import type { RecordRow, RemoteSpace } from "@minutebook/client";
import type { VNode } from "preact";
import { type Scene, useRead } from "../state/scene.js";
import { Act } from "../ui/controls.js";
import { Badge, Some } from "../ui/parts.js";
import { Loaded } from "../ui/states.js";
import { RecordLine } from "./record.js";

/** Every version of a record's matter, the last to be said first. */
export async function versionsOf(space: RemoteSpace, lens: Scene["lens"], id: string): Promise<RecordRow[]> {
  const rows = await space.state({ ...lens, related: id, history: true, withdrawn: true });
  return rows.sort((a, b) => b.time.localeCompare(a.time) || b.seq - a.seq);
}

/** With `open`, the changes to and from that version can be undone. */
export function Timeline({ versions, step, open }: { versions: RecordRow[]; step?: number; open?: string }): VNode {
  const intact = versions.filter(({ status }) => status !== "withdrawn");
  const isCorrected = (row: RecordRow): boolean =>
    row.status === "withdrawn" && versions.some(({ supersedes, time }) => supersedes === row.id && time === row.time);
  return (
    <div class="steps">
      <Some of={versions} step={step}>
        {(row) => {
          const older = intact.includes(row) ? intact[intact.indexOf(row) + 1] : undefined;
          return (
            <div key={row.id} class={row.status}>
              <RecordLine row={row}>{isCorrected(row) && <Badge>corrected</Badge>}</RecordLine>
              {older && [row.id, older.id].some((id) => id === open) && (
                <Act
                  class="link"
                  label="It does not replace the one below"
                  done="Both stand now."
                  run={(space) => space.rejectLink(older.id, row.id)}
                />
              )}
            </div>
          );
        }}
      </Some>
    </div>
  );
}

export function LinkButtons({ between: [a = "", b = ""] }: { between: readonly string[] }): VNode {
  return (
    <div class="actions">
      <Act label="The later replaces it" done="The earlier one is replaced." run={(space) => space.confirmLink(a, b)} />
      <Act label="Both hold" done="Both stand now." run={(space) => space.rejectLink(a, b)} />
    </div>
  );
}

/** A record beside a later one that may have replaced it. */
export function Doubt({ older, newer }: { older: RecordRow; newer: string }): VNode {
  const later = useRead(async (space, lens) => (await versionsOf(space, lens, newer)).filter(({ id }) => id === newer));
  const isNarrower = ({ audience }: RecordRow): boolean =>
    audience !== undefined && !older.audience?.every((member) => audience.includes(member));
  return (
    <article class="matter doubt">
      <div class="pair">
        <section aria-label="Earlier">
          <h3>Earlier</h3>
          <RecordLine row={{ ...older, outdatedBy: undefined }} />
        </section>
        <section aria-label="Later">
          <h3>Later</h3>
          <Loaded from={later}>{(rows) => rows.map((row) => <RecordLine key={row.id} row={row} />)}</Loaded>
        </section>
      </div>
      {later.value?.some(isNarrower) && (
        <p class="muted small">Fewer may see the later one, so the earlier stays current until they say it openly.</p>
      )}
      <LinkButtons between={[older.id, newer]} />
    </article>
  );
}
