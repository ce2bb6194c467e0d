import { MinutebookError, type StoredEvent } from "@minutebook/client";
import type { FunctionComponent, VNode } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { Inspector } from "../inspector/inspector.js";
import { Ask } from "../panels/ask/ask.js";
import { Audit } from "../panels/audit/audit.js";
import { Changes } from "../panels/changes/changes.js";
import { Compression } from "../panels/compression/compression.js";
import { Conversation } from "../panels/conversation/conversation.js";
import { Overview } from "../panels/overview/overview.js";
import { People } from "../panels/people/people.js";
import { Verdicts } from "../panels/verdicts/verdicts.js";
import { type Address, followsLog, type Panel } from "../state/address.js";
import { isOutage, orNull, useLoad, usePoll } from "../state/load.js";
import { GROUP, type Scene, SceneContext, type Session } from "../state/scene.js";
import { useMarks } from "../time/marks.js";
import { TimeBar } from "../time/time-bar.js";
import { Failure, Loaded } from "../ui/states.js";
import { figure } from "../ui/words.js";

/** Asked for, not pushed: a feed covers one view, and a browser has only six connections to a host for all its tabs. */
const STATUS_EVERY_MS = 1000;

const VIEWS: Record<Panel, FunctionComponent> = {
  overview: Overview,
  conversation: Conversation,
  people: People,
  ask: Ask,
  verdicts: Verdicts,
  compression: Compression,
  changes: Changes,
  audit: Audit,
};

/** Goes back to signing in once the key is revoked, or the server gets its first. */
export function useSignOutOn(error: unknown, { signOut }: Session): void {
  const isRefused =
    error instanceof MinutebookError && (error.cause as { status?: number } | undefined)?.status === 401;
  useEffect(() => {
    if (isRefused) signOut();
  }, [isRefused]);
}

interface Props {
  name: string;
  session: Session;
  address: Address;
  /** What an empty space shows. */
  welcome: VNode;
}

export function SpaceView({ name, session, address, welcome }: Props): VNode {
  const space = useMemo(() => session.book.space(name), [name]);
  const status = usePoll(() => session.probe.space(name).status(), STATUS_EVERY_MS);
  useSignOutOn(status.error, session);
  useEffect(status.reload, [address.at, address.panel]);
  const { head, writer, stale } = status.value ?? {};
  const unread = writer && writer.name !== "none" ? writer.lag : 0;
  const trouble = isOutage(status.error) ? "No answer" : stale && "Behind";

  // Most polls find nothing new, and must not draw the panels again under a scrolling hand.
  const stage = useMemo(() => {
    if (!head) return undefined;
    const until = followsLog(address) ? undefined : address.until;
    const viewer = session.grant.participant ?? address.viewer;
    const lens = { asOf: Math.min(address.at ?? head, head), until, viewer };
    const isLive = address.at === undefined && until === undefined;
    return <Stage {...{ ...session, address, space, head, unread, trouble, lens, isLive, refresh: status.reload }} />;
  }, [session, address, head, unread, trouble]);
  return (
    stage ?? (
      <main class="stage">
        <Loaded from={status}>{() => welcome}</Loaded>
      </main>
    )
  );
}

function Stage(base: Omit<Scene, "epoch" | "marks" | "people" | "nameOf" | "placeOf" | "eventOf">): VNode {
  const { space, head, lens, address, trouble } = base;
  const { asOf, viewer } = lens;
  // A server that has been away may have come back with another store.
  const outages = useRef({ count: 0, isDown: false }).current;
  if (outages.isDown && trouble !== "No answer") outages.count++;
  outages.isDown = trouble === "No answer";
  const marks = useMarks(space, head, viewer, outages.count);
  // An erasure reaches back through history, so it is the one event after which the past must be read again.
  const erasure = useMemo(() => marks.findLast(({ kind }) => kind === "erasure")?.seq, [marks]);
  const epoch = `${outages.count} ${erasure}`;

  const roster = useLoad(() => space.participants({ asOf, viewer }), [asOf, viewer, epoch]);
  const people = roster.value;
  const known = useMemo(() => new Map(people?.map(({ id, name }, at) => [id, { name, place: at + 1 }])), [people]);
  const nameOf = (id: string): string => (id === GROUP ? "The group" : (known.get(id)?.name ?? id));
  const placeOf = (id: string): number => known.get(id)?.place ?? 0;
  const events = useMemo(() => new Map<string, StoredEvent | null>(), [viewer, epoch]);
  const eventOf = async (id: string): Promise<StoredEvent | null> => {
    if (!events.has(id)) events.set(id, await orNull(space.get(id, { viewer })));
    return events.get(id) ?? null;
  };
  const View = VIEWS[address.panel];
  return (
    <SceneContext.Provider value={{ ...base, epoch, marks, people, nameOf, placeOf, eventOf }}>
      <div class={outages.isDown ? "stage down" : "stage"}>
        <TimeBar />
        {trouble && (
          <div class="notice bad strip" role="alert">
            {outages.isDown ? "The server does not answer" : "The server cannot reach its log"}, so what is shown may be
            out of date. This page goes on when it answers.
          </div>
        )}
        <Failure error={roster.error} retry={roster.reload} />
        {(address.at ?? 0) > head && (
          <div class="notice warn strip" role="status">
            This link is to seq {figure(address.at ?? 0)}, but the space ends at {figure(head)}. Check that it is for
            this server.
          </div>
        )}
        <div class="panes" key={JSON.stringify([viewer, erasure])}>
          <main key={address.panel}>
            <View />
          </main>
          {address.item !== undefined && <Inspector id={address.item} />}
        </div>
      </div>
    </SceneContext.Provider>
  );
}
