import type { StoredEvent } from "@minutebook/client";
import type { Status, StoredEventOf } from "@minutebook/core";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Causes, Reinstate } from "../memory/causes.js";
import { Gist } from "../memory/gist.js";
import { Cited, ConversationLink, Message } from "../memory/message.js";
import { LinkButtons } from "../memory/timeline.js";
import { useKeys } from "../shell/shortcuts.js";
import { go, hrefTo } from "../state/address.js";
import { orNull } from "../state/load.js";
import { may, useRead, useScene } from "../state/scene.js";
import { IconButton } from "../ui/icon.js";
import { Facts, SeqLink, Some, StatusBadge } from "../ui/parts.js";
import { Empty, Loaded } from "../ui/states.js";
import { clip, moment } from "../ui/words.js";
import { Life } from "./life.js";
import { RecordDetails } from "./record.js";

/** So many messages are shown on each side of one. */
const AROUND = 2;

/** Any one event, beside whichever panel is open. */
export function Inspector({ id }: { id: string }): VNode {
  const close = (): void => go({ item: undefined });
  useKeys({ Escape: close });
  const pane = useRef<HTMLElement>(null);
  const opener = useRef<Element | null>(null);
  useLayoutEffect(() => {
    const { activeElement } = document;
    if (activeElement !== document.body && !pane.current?.contains(activeElement)) opener.current = activeElement;
    pane.current?.focus();
    pane.current?.scrollTo(0, 0);
  }, [id]);
  useLayoutEffect(() => {
    const element = pane.current;
    return () => {
      // Whoever has gone on to work elsewhere keeps their place.
      const isHere = document.activeElement === document.body || element?.contains(document.activeElement);
      if (isHere && opener.current instanceof HTMLElement) opener.current.focus({ preventScroll: true });
    };
  }, []);
  return (
    <aside class="inspector stack" aria-label="Details" tabIndex={-1} ref={pane}>
      <Inspected key={id} id={id} close={close} />
    </aside>
  );
}

function Inspected({ id, close }: { id: string; close(): void }): VNode {
  const event = useRead((space, lens) => orNull(space.get(id, lens)));
  const { type = "event", status } = event.value ?? {};
  return (
    <>
      <header>
        <h2>{type.replace("_", " ")}</h2>
        {status && type !== "record" && <StatusBadge status={status} />}
        <IconButton name="close" label="Close the details" onClick={close} />
      </header>
      <Loaded from={event}>
        {(found) =>
          found ? (
            <Details event={found} />
          ) : (
            <Empty title="Not in view">
              <p>
                It came later, is hidden from this viewer, or has been erased. Move the slider, or view as someone else.
              </p>
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}

function Details({ event }: { event: StoredEvent & { status?: Status } }): VNode {
  const { grant } = useScene();
  const { id, type, status = "valid" } = event;
  return (
    <>
      {type === "message" ? (
        <InContext message={event} isShown={status === "valid"} />
      ) : (
        <p class="lead text">
          <Gist event={event} most={50_000} />
        </p>
      )}
      {status !== "valid" && <Why id={id} isRecord={type === "record"} />}
      {type === "record" && <RecordDetails id={id} />}
      {type === "link" && <LinkButtons between={event.between} />}
      {type === "invalidation" && <Lifting id={id} seq={event.seq} />}
      {type === "verdict" && <a href={hrefTo({ panel: "verdicts", verdict: id })}>Show its support graph</a>}
      {type === "certificate" && <a href={hrefTo({ panel: "compression", certificate: id })}>Show its map</a>}
      {type === "summary" && <Some of={event.supports}>{(each) => <Cited key={each.id} id={each.id} />}</Some>}
      <Facts
        of={{
          Id: <code>{id}</code>,
          Seq: <SeqLink seq={event.seq} />,
          Recorded: moment(event.recordedAt),
          Actor: event.actor,
          Key: event.key,
        }}
      />
      {may(grant, "auditor") && <Life id={id} />}
      <details>
        <summary>As JSON</summary>
        <pre>{clip(JSON.stringify(event, null, 2), 50_000)}</pre>
      </details>
    </>
  );
}

function InContext({ message, isShown }: { message: StoredEventOf<"message">; isShown: boolean }): VNode {
  const { seq, channel } = message;
  const { value = [] } = useRead((space, lens) =>
    Promise.all(
      [{ before: seq }, { after: seq }].map((side) => space.messages({ ...lens, ...side, channel, limit: AROUND })),
    ),
  );
  const [before, after] = value.map((rows) =>
    rows.map((row) => <Message key={row.id} row={{ ...row, text: clip(row.text, 140) }} />),
  );
  return (
    <section class="around">
      {before}
      <div aria-current="true">
        <Message row={message}>{isShown && <ConversationLink id={message.id} />}</Message>
      </div>
      {after}
    </section>
  );
}

function Why({ id, isRecord }: { id: string; isRecord: boolean }): VNode {
  const why = useRead((space, lens) => space.why(id, lens));
  // What replaced a record is in its timeline.
  return (
    <Loaded from={why}>
      {({ asOf, causes }) => <Causes of={{ asOf, causes: causes.filter(({ by }) => !(by && isRecord)) }} />}
    </Loaded>
  );
}

function Lifting({ id, seq }: { id: string; seq: number }): VNode {
  const lifted = useRead(async (space, lens) => {
    const later = await Array.fromAsync(space.events({ ...lens, type: "reinstatement", after: seq }));
    return later.find((event) => event.type === "reinstatement" && event.invalidation === id) ?? null;
  });
  return (
    <Loaded from={lifted}>
      {(by) => (
        <div class={by ? "notice good" : "notice bad"}>
          <span>{by ? ["Lifted at seq ", <SeqLink key={id} seq={by.seq} />] : "It is in force."}</span>
          {!by && <Reinstate invalidation={id} />}
        </div>
      )}
    </Loaded>
  );
}
