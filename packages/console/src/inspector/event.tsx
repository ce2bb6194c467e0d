// What the inspector shows of an event, by its type.
import { type EventRow, LIFE_STEPS } from "@minutebook/core";
import type { ComponentChildren, VNode } from "preact";
import { Causes } from "../memory/causes.js";
import { EventLinkById } from "../memory/event.js";
import { Invalidation, Reinstate, readLifts } from "../memory/invalidation.js";
import { CitedMessage, ConversationLink, Message } from "../memory/message.js";
import { LinkButtons } from "../memory/timeline.js";
import { hrefTo } from "../state/address.js";
import { orNull } from "../state/load.js";
import { useRead, useSession } from "../state/scene.js";
import { Badge, LongText, SeqLink } from "../ui/inline.js";
import { Disclosure, Facts, List, Section } from "../ui/layout.js";
import { Empty } from "../ui/states.js";
import { clip, moment } from "../ui/words.js";
import { RecordDetails } from "./record.js";

/** So many messages are shown on each side of one. */
const AROUND = 2;

/** `id` may be a citation, such as ^12. */
export function EventDetails(props: { id: string }): ComponentChildren {
  const event = useRead((space, lens) => orNull(space.get(props.id, { ...lens, describe: true })));
  const { may } = useSession();
  if (event === undefined) return null;
  if (event === null) {
    return (
      <Empty title="Not in view">
        It came later, is hidden from this viewer, or has been erased. Move the slider, or view as someone else.
      </Empty>
    );
  }
  const { description = "", private: _, status, ...stored } = event;
  const { id, type, seq, recordedAt, actor, key } = event;
  return (
    <>
      <h2>
        {type.replace("_", " ")} {status && type !== "record" && <Badge>{status}</Badge>}
      </h2>
      {type === "message" ? <AmongOthers message={event} /> : <LongText>{description}</LongText>}
      {status && status !== "valid" && <Why id={id} isRecord={type === "record"} />}
      {type === "record" && <RecordDetails id={id} />}
      {type === "link" && <LinkButtons between={event.between} />}
      {type === "invalidation" && <Lifting id={id} />}
      {type === "verdict" && <a href={hrefTo({ panel: "verdicts", verdict: id })}>Show its support graph</a>}
      {type === "certificate" && <a href={hrefTo({ panel: "compression", certificate: id })}>Show its map</a>}
      {type === "summary" && <List of={event.supports}>{({ id }) => <CitedMessage key={id} id={id} />}</List>}
      <Facts of={{ Id: id, Seq: <SeqLink seq={seq} />, Recorded: moment(recordedAt), Actor: actor, Key: key }} />
      {may("auditor") && <Life id={id} />}
      {status === "valid" && (
        <Disclosure title="What would fall without it">
          <Invalidation target={{ id }} />
        </Disclosure>
      )}
      <Disclosure title="As JSON">
        <pre>{clip(JSON.stringify(stored, null, 2), 50_000)}</pre>
      </Disclosure>
    </>
  );
}

function AmongOthers({ message }: { message: Extract<EventRow, { type: "message" }> }): VNode {
  const { id, seq, channel, status } = message;
  const sides = [{ before: seq }, { after: seq }].map((side) => ({ ...side, channel, limit: AROUND }));
  const found = useRead((space, lens) => Promise.all(sides.map((side) => space.messages({ ...lens, ...side }))));
  // In brief, so that they do not push the message itself out of sight.
  const [before, after] = (found ?? []).map((rows) =>
    rows.map((row) => <Message key={row.id} row={{ ...row, text: clip(row.text.replace(/\s+/g, " "), 80) }} />),
  );
  return (
    <section class="around">
      {before}
      <div aria-current="true">
        <Message row={message}>{status === "valid" && <ConversationLink id={id} />}</Message>
      </div>
      {after}
    </section>
  );
}

function Why({ id, isRecord }: { id: string; isRecord: boolean }): VNode {
  const why = useRead((space, lens) => space.why(id, lens));
  // What replaced a record is in its timeline.
  return <Causes asOf={why?.asOf} causes={why?.causes.filter(({ by }) => !(by && isRecord))} />;
}

function Lifting({ id }: { id: string }): ComponentChildren {
  const lifts = useRead(readLifts);
  if (!lifts) return null;
  const seq = lifts.get(id);
  return (
    <div class={seq ? "notice good" : "notice bad"}>
      <span>{seq ? "Lifted at seq " : "It is in force."}</span>
      {seq ? <SeqLink seq={seq} /> : <Reinstate invalidation={id} />}
    </div>
  );
}

function Life({ id }: { id: string }): VNode {
  const life = useRead((space, { asOf, viewer }) => orNull(space.life(id, { asOf, viewer })));
  return (
    <Section title="Its life in the log" class="life">
      <List of={life?.steps}>
        {({ seq, what, event }) => (
          <div key={`${seq} ${what} ${event.id}`} class={`step ${what}`}>
            <SeqLink seq={seq} /> <b>{LIFE_STEPS[what].replace(/^./, (first) => first.toUpperCase())}</b>{" "}
            {event.id !== id && <EventLinkById id={event.id} most={120} />}
          </div>
        )}
      </List>
    </Section>
  );
}
