import type { VNode } from "preact";
import { EventLink } from "../../memory/event.js";
import { go } from "../../state/address.js";
import { useRead, useScene } from "../../state/scene.js";
import { Button } from "../../ui/buttons.js";
import { Badge, SeqLink, Text } from "../../ui/inline.js";
import { Card, List } from "../../ui/layout.js";
import { figure, moment } from "../../ui/words.js";

const PAGE = 50;

const byline = (who: string | undefined): string => (who ? `by ${who}` : "");

/** Newest first, from the slider's position back. */
export function EventLog(): VNode {
  const { space, lens, address } = useScene();
  const through = Math.min(address.page ?? lens.asOf, lens.asOf);
  const after = Math.max(0, through - PAGE);
  const events = useRead(async () => {
    const page = await Array.fromAsync(space.events({ ...lens, after, limit: PAGE, describe: true }));
    return page.filter(({ seq }) => seq <= through).reverse();
  }, [through]);
  const newer = through + PAGE < lens.asOf ? through + PAGE : undefined;
  const paging = (
    <>
      {through > 0 && `seq ${figure(through)} to ${figure(after + 1)}`}
      <Button label="Newer" disabled={through === lens.asOf} onClick={() => go({ page: newer })} />
      <Button label="Older" disabled={after === 0} onClick={() => go({ page: after })} />
    </>
  );
  return (
    <Card title="Event log" aside={paging}>
      <List of={events} first={PAGE} empty="No event in this stretch is in view. Turn the page, or move the slider.">
        {(event) => (
          <article key={event.seq} class="logged">
            <SeqLink seq={event.seq} />
            <Badge>{event.type.replace("_", " ")}</Badge>
            <p>
              <EventLink id={event.id} event={event} />
            </p>
            <small title={event.recordedAt}>
              {moment(event.recordedAt)} <Text most={28}>{byline(event.actor ?? event.key)}</Text>
            </small>
          </article>
        )}
      </List>
    </Card>
  );
}
