import type { VNode } from "preact";
import { usePoll } from "../../state/load.js";
import { useScene, useSession } from "../../state/scene.js";
import { WriteButton } from "../../ui/buttons.js";
import { Badge, ItemLink, Text } from "../../ui/inline.js";
import { Card, Facts, List, Page } from "../../ui/layout.js";
import { Failure, Needs } from "../../ui/states.js";
import { count, figure } from "../../ui/words.js";
import { EventLog } from "./event-log.js";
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
