import type { VNode } from "preact";
import { usePoll } from "../../state/load.js";
import { may, useScene } from "../../state/scene.js";
import { Act } from "../../ui/controls.js";
import { Badge, Card, Facts, ItemLink, Page, Some } from "../../ui/parts.js";
import { Failure, Loaded } from "../../ui/states.js";
import { clip, count, figure } from "../../ui/words.js";
import { EventLog } from "./event-log.js";
import { Verify } from "./verify.js";

const LAG_EVERY_MS = 2000;

export function Audit(): VNode {
  return (
    <Page>
      <div class="columns even">
        <Verify />
        <Lag />
      </div>
      <EventLog />
    </Page>
  );
}

function Behind({ by, noun }: { by: number; noun: string }): VNode {
  return by === 0 ? <Badge tone="good">caught up</Badge> : <Badge tone="warn">{count(by, noun)} behind</Badge>;
}

function Lag(): VNode {
  const { book, space, grant } = useScene();
  const seesNode = may(grant, "auditor") && grant.prefixes.includes("");
  const lag = usePoll(
    async () => ({ node: seesNode ? await book.lag() : undefined, ...(await space.status()) }),
    LAG_EVERY_MS,
  );
  const worker = ({ name, lag }: { name: string; lag: number }, noun: string): VNode =>
    name === "none" ? (
      <Badge>not running</Badge>
    ) : (
      <>
        <Behind by={lag} noun={noun} /> <span class="muted">{name}</span>
      </>
    );
  return (
    <Card title="Lag" aside="now, wherever the slider is">
      <Loaded from={lag}>
        {({ node, writer, embedder }) => (
          <>
            <Facts
              of={{
                Views: node ? (
                  <Behind by={node.views} noun="commit" />
                ) : (
                  <span class="muted">Shown to an auditor of every space</span>
                ),
                Writer: worker(writer, "message"),
                Embedder: worker(embedder, "event"),
              }}
            />
            <Failure error={embedder.error} />
            <Some of={writer.failed} step={3}>
              {({ id, through, error }) => (
                <p key={id} class="notice bad block text">
                  The Writer <ItemLink id={id}>failed</ItemLink> on the messages up to seq {figure(through)}:{" "}
                  {clip(error, 300)}
                </p>
              )}
            </Some>
            {writer.failed.length > 0 && (
              <Act needs="admin" label="Have it try again" run={() => space.retryFailed()} />
            )}
          </>
        )}
      </Loaded>
    </Card>
  );
}
