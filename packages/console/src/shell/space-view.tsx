// Follows one space's head, and gives the open panel its scene.
import { figure, hasCode } from "@minutebook/core";
import type { ComponentChildren, FunctionComponent, VNode } from "preact";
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
import { useLoad, usePoll, useTracked } from "../state/load.js";
import { GROUP, type Scene, SceneContext, useSession } from "../state/scene.js";
import { useMarks } from "../time/marks.js";
import { TimeBar } from "../time/time-bar.js";
import { Failure } from "../ui/states.js";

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

/** `welcome` is what an empty space shows. */
export function SpaceView(props: { name: string; address: Address; welcome: VNode }): ComponentChildren {
  const { name, address, welcome } = props;
  const { book, probe } = useSession();
  const status = usePoll(() => probe.space(name).status(), STATUS_EVERY_MS);
  useEffect(status.reload, [address.at, address.panel]);
  const { head, writer, stale } = status.value ?? {};
  const unread = writer && writer.name !== "none" ? writer.lag : 0;
  const isDown = hasCode(status.error, "unavailable");
  const trouble = isDown ? "No answer" : stale && "Behind";
  const outages = useRef({ ended: 0, isDown }).current;
  if (outages.isDown && !isDown) outages.ended++;
  outages.isDown = isDown;
  const space = useMemo(() => book.space(name), [outages.ended]);

  // Most polls find nothing new, and must not draw the panels again under a scrolling hand.
  const stage = useMemo(
    () => head && <Stage {...{ address, space, head, unread, trouble, refresh: status.reload }} />,
    [address, space, head, unread, trouble],
  );
  return head === 0 ? welcome : stage;
}

function Stage(base: Pick<Scene, "address" | "space" | "head" | "unread" | "trouble" | "refresh">): VNode {
  const { space, head, address, trouble } = base;
  const asOf = Math.min(address.at ?? head, head);
  const until = followsLog(address) ? undefined : address.until;
  const viewer = useSession().grant.participant ?? address.viewer;
  const isLive = address.at === undefined && until === undefined;
  const marks = useMarks(space, head, viewer);
  // An erasure reaches back through history, so it is the one event after which the past must be read again.
  const erasure = useMemo(() => marks.findLast(({ kind }) => kind === "erasure")?.seq, [marks]);
  const lens = useMemo(() => ({ asOf, until, viewer }), [asOf, until, viewer, space, erasure]);

  const people = useTracked(useLoad(() => space.participants({ asOf, viewer }), [lens])).value;
  const known = useMemo(() => new Map(people?.map(({ id, name }, at) => [id, { name, number: at + 1 }])), [people]);
  const nameOf = (id: string): string => (id === GROUP ? "The group" : (known.get(id)?.name ?? id));
  const numberOf = (id: string): number => known.get(id)?.number ?? 0;
  const View = VIEWS[address.panel];
  const pastTheEnd = `This link is to seq ${figure(address.at ?? 0)}, but the space ends at ${figure(head)}.`;
  return (
    <SceneContext.Provider value={{ ...base, lens, isLive, marks, people, nameOf, numberOf }}>
      {trouble === "Behind" && (
        <Failure error="The server cannot reach its log, so what is shown may be out of date." />
      )}
      {(address.at ?? 0) > head && <Failure error={`${pastTheEnd} Check that it is for this server.`} />}
      <TimeBar />
      <div class={trouble ? "panes out-of-date" : "panes"} key={JSON.stringify([viewer, erasure])}>
        <main key={address.panel}>
          <View />
        </main>
        {address.item !== undefined && <Inspector id={address.item} />}
      </div>
    </SceneContext.Provider>
  );
}
