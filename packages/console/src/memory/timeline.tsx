// How a matter changed, and the changes that the Writer was not sure of.
import type { RecordRow, RemoteSpace } from "@minutebook/client";
import type { VNode } from "preact";
import { type Scene, useRead } from "../state/scene.js";
import { WriteButton } from "../ui/buttons.js";
import { Badge } from "../ui/inline.js";
import { List, Section } from "../ui/layout.js";
import { RecordLine } from "./record.js";

/** Every version of a record's matter, the last to be said first. */
export async function versionsOf(space: RemoteSpace, lens: Scene["lens"], id: string): Promise<RecordRow[]> {
  const rows = await space.state({ ...lens, related: id, history: true, withdrawn: true });
  return rows.sort((a, b) => b.time.localeCompare(a.time) || b.seq - a.seq);
}

/** With `open`, the changes to and from that version can be undone. */
export function Timeline({ versions, first, open }: { versions: RecordRow[]; first?: number; open?: string }): VNode {
  const intact = versions.filter(({ status }) => status !== "withdrawn");
  const step = (row: RecordRow): VNode => {
    const older = intact.includes(row) ? intact[intact.indexOf(row) + 1] : undefined;
    const isCorrected = versions.some(({ supersedes, time }) => supersedes === row.id && time === row.time);
    return (
      <div key={row.id} class={`step ${row.status}`}>
        <RecordLine row={row}>{row.status === "withdrawn" && isCorrected && <Badge>corrected</Badge>}</RecordLine>
        {older && (row.id === open || older.id === open) && (
          <WriteButton
            class="link"
            label="It does not replace the one below"
            done="Both stand now."
            run={(space) => space.rejectLink(older.id, row.id)}
          />
        )}
      </div>
    );
  };
  return (
    <div class="timeline">
      <List of={versions} first={first}>
        {step}
      </List>
    </div>
  );
}

export function LinkButtons({ between: [a = "", b = ""] }: { between: readonly string[] }): VNode {
  return (
    <div class="actions">
      <WriteButton label="The later replaces it" done="It is replaced." run={(space) => space.confirmLink(a, b)} />
      <WriteButton label="Both hold" done="Both stand now." run={(space) => space.rejectLink(a, b)} />
    </div>
  );
}

/** A record beside a later one that may have replaced it. */
export function Doubt({ older, newer }: { older: RecordRow; newer: string }): VNode {
  const later = useRead((space, lens) => versionsOf(space, lens, newer))?.find(({ id }) => id === newer);
  const isNarrower = later?.audience && !older.audience?.every((member) => later.audience?.includes(member));
  return (
    <article class="matter stack doubt">
      <div class="pair">
        <Section title="Earlier">
          <RecordLine row={{ ...older, outdatedBy: undefined }} />
        </Section>
        <Section title="Later">{later && <RecordLine row={later} />}</Section>
      </div>
      {isNarrower && <small>Fewer may see the later one, so the earlier stays current until they say it openly.</small>}
      <LinkButtons between={[older.id, newer]} />
    </article>
  );
}
