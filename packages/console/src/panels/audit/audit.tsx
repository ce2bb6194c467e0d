import { count, figure } from "@minutebook/core";
import type { VNode } from "preact";
import { EventLink } from "../../memory/event.js";
import { go } from "../../state/address.js";
import { usePoll } from "../../state/load.js";
import { useRead, useScene, useSession } from "../../state/scene.js";
import { Button, WriteButton } from "../../ui/buttons.js";
import { Badge, ItemLink, SeqLink, Text } from "../../ui/inline.js";
import { Card, Facts, List, Page } from "../../ui/layout.js";
import { Failure, Needs } from "../../ui/states.js";
import { moment } from "../../ui/words.js";
import { Verify } from "./verify.js";

const LAG_EVERY_MS = 2000;

export function Audit(): VNode {
  return (
    <Page>
      <div class="columns">
        <Card title="Verification">
          <Needs needed="auditor" to="verify the log">
            <Verify />
          </Needs>
        </Card>
        <Lag />
      </div>
      <EventLog />
    </Page>
  );
}

function Behind({ name, lag, unit }: { name?: string; lag: number; unit: string }): VNode {
  if (name === "none") return <Badge>not running</Badge>;
  return (
    <>
      <Badge tone={lag ? "warn" : "good"}>{lag ? `${count(lag, unit)} behind` : "caught up"}</Badge> {name}
    </>
  );
}

function Lag(): VNode {
  const { space } = useScene();
  const { book, grant, may } = useSession();
  const seesNode = may("auditor") && grant.prefixes.includes("");
  const lag = usePoll(async () => ({ node: seesNode && (await book.lag()), ...(await space.status()) }), LAG_EVERY_MS);
  const { node, writer, embedder } = lag.value ?? {};
  const facts = {
    Views: seesNode ? node && <Behind lag={node.views} unit="commit" /> : "Shown to an auditor of every space",
    Writer: writer && <Behind {...writer} unit="message" />,
    Embedder: embedder && <Behind {...embedder} unit="event" />,
  };
  return (
    <Card title="Lag" aside="now, wherever the slider is">
      <Facts of={facts} />
      <Failure error={embedder?.error} />
      <List of={writer?.failed} first={3}>
        {({ id, through, error }) => (
          <p key={id} class="notice bad">
            The Writer <ItemLink id={id}>failed</ItemLink> on the messages up to seq {figure(through)}:{" "}
            <Text most={300}>{error}</Text>
          </p>
        )}
      </List>
      {writer?.failed[0] && <WriteButton needs="admin" label="Have it try again" run={() => space.retryFailed()} />}
    </Card>
  );
}

const PAGE = 50;

const byline = (who: string | undefined): string => (who ? `by ${who}` : "");

/** Newest first, from the slider's position back. */
function EventLog(): VNode {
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
