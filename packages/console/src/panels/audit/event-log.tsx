import type { StoredEvent } from "@minutebook/client";
import type { VNode } from "preact";
import { Gist } from "../../memory/gist.js";
import { go } from "../../state/address.js";
import { useRead, useScene } from "../../state/scene.js";
import { Button } from "../../ui/controls.js";
import { Badge, Card, ItemLink, Lock, SeqLink, type Tone } from "../../ui/parts.js";
import { Loaded } from "../../ui/states.js";
import { clip, figure, moment } from "../../ui/words.js";

const PAGE = 50;
const TONES: Partial<Record<StoredEvent["type"], Tone>> = {
  record: "info",
  verdict: "info",
  invalidation: "bad",
  erasure: "bad",
  reinstatement: "good",
  certificate: "good",
};

/** Newest first, from the slider's position back. */
export function EventLog(): VNode {
  const { lens, address } = useScene();
  const through = Math.min(address.page ?? lens.asOf, lens.asOf);
  const after = Math.max(0, through - PAGE);
  const page = useRead(
    async (space, lens) => {
      const read = (audience?: "everyone"): Promise<StoredEvent[]> =>
        Array.fromAsync(space.events({ ...lens, audience, after, limit: PAGE }));
      const [events, open] = await Promise.all([read(), read("everyone")]);
      const rows = events.map((event) => ({ ...event, isPrivate: !open.some(({ id }) => id === event.id) }));
      return rows.filter(({ seq }) => seq <= through).reverse();
    },
    [through],
  );
  const paging = (
    <>
      {through > 0 && `seq ${figure(through)} to ${figure(after + 1)}`}
      <Button
        disabled={through === lens.asOf}
        onClick={() => go({ page: through + PAGE < lens.asOf ? through + PAGE : undefined })}
      >
        Newer
      </Button>
      <Button disabled={after === 0} onClick={() => go({ page: after })}>
        Older
      </Button>
    </>
  );
  return (
    <Card title="Event log" aside={paging}>
      <Loaded from={page}>
        {(events) =>
          events.length === 0 ? (
            <p class="muted">No event in this stretch is in view. Turn the page, or move the slider.</p>
          ) : (
            <div class="scroll">
              <table class="log">
                <thead>
                  <tr>
                    <th>Seq</th>
                    <th>Type</th>
                    <th>What</th>
                    <th>Recorded</th>
                    <th>By</th>
                  </tr>
                </thead>
                <tbody>
                  {events.map((event) => (
                    <tr key={event.seq}>
                      <td>
                        <SeqLink seq={event.seq} />
                      </td>
                      <td>
                        <Badge tone={TONES[event.type]}>{event.type.replace("_", " ")}</Badge>
                      </td>
                      <td class="what" dir="auto">
                        <ItemLink id={event.id}>
                          <Gist event={event} />
                        </ItemLink>
                        {event.isPrivate && <Lock />}
                      </td>
                      <td class="muted" title={event.recordedAt}>
                        {moment(event.recordedAt)}
                      </td>
                      <td class="muted">{clip(event.actor ?? event.key ?? "", 24)}</td>
                    </tr>
                  ))}
                </tbody>
              </table>
            </div>
          )
        }
      </Loaded>
    </Card>
  );
}
