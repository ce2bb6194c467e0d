// Above every panel: where in time the page is, and whose view it shows.
import { count, figure, type Mark } from "@minutebook/core";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { useKeys } from "../shell/shortcuts.js";
import { followsLog, go, hasBothClocks, hrefTo, slide, travelTo } from "../state/address.js";
import { useRead, useScene, useSession } from "../state/scene.js";
import { Button } from "../ui/buttons.js";
import { Choice, Field, Select } from "../ui/fields.js";
import { announce } from "../ui/toast.js";
import { date, isoDate, moment } from "../ui/words.js";
import { type Scale, useScale } from "./scales.js";
import { Slider } from "./slider.js";

const CLOCKS = { "": "when it was said", log: "when it was logged" };

export function TimeBar(): VNode {
  const { lens, isLive, address, marks, trouble } = useScene();
  const byLog = followsLog(address);
  const { scale, firstMs, lastMs } = useScale();
  const setClock = (clock: string): void => go({ ...travelTo({}), clock });
  return (
    <section class={isLive ? "time" : "time past"} aria-label="Time">
      <header>
        <Button
          class={`live ${trouble ? "bad" : "good"}`}
          label={trouble ?? (isLive ? "Live" : "Go live")}
          aria-pressed={isLive || trouble !== undefined}
          onClick={() => go(isLive ? { at: lens.asOf } : scale.addressOf(scale.max))}
        />
        {byLog ? <LogPosition /> : <Day firstMs={firstMs} lastMs={lastMs} />}
        <Button icon="link" label="Copy a link to this view" onClick={() => void copyLink(lens.asOf)} />
        <ViewerPicker />
      </header>
      <Track scale={scale} />
      <footer>
        {hasBothClocks(address.panel) ? (
          <Choice label="Travel by" of={CLOCKS} value={byLog ? "log" : ""} set={setClock} />
        ) : (
          <p>This panel goes by the log</p>
        )}
        {[...new Set(marks.map(({ kind }) => kind))].map((kind) => (
          <span key={kind}>
            <i class={`mark ${kind}`} /> {kind}
          </span>
        ))}
      </footer>
    </section>
  );
}

function Day({ firstMs, lastMs }: { firstMs?: number; lastMs?: number }): VNode {
  const { lens, address, unread } = useScene();
  const { until } = lens;
  const shown = until ?? lastMs;
  const pick = (day: string): void => {
    // It is empty while a day is half typed.
    if (day) slide(travelTo({ until: new Date(`${day}T23:59:59.999`).toISOString() }));
  };
  const notes = [
    !until && firstMs !== undefined && `since ${date(firstMs)}`,
    address.at !== undefined && `as logged by seq ${figure(lens.asOf)}`,
    unread > 0 && `the Writer has ${count(unread, "message")} to read`,
  ];
  return (
    <div class="where">
      <Field
        label="Go to a day"
        type="date"
        min="1000-01-01"
        max="9999-12-30"
        value={shown && isoDate(shown)}
        set={pick}
      />
      <b>{until ? `All that was said by ${moment(until)}` : "All that has been said"}</b>
      <span class="muted">{notes.filter(Boolean).join(" · ")}</span>
    </div>
  );
}

/** When the log learned of this position, and how far the conversation had come. */
function LogPosition(): VNode {
  const { head, lens } = useScene();
  const notes = useRead(async (space, lens) => {
    const [last] = await space.messages({ ...lens, limit: 1 });
    const [event] = await Array.fromAsync(space.events({ ...lens, after: Math.max(0, lens.asOf - 1), limit: 1 }));
    return [last && `last said ${moment(last.time)}`, event && `logged ${moment(event.recordedAt)}`];
  });
  return (
    <div class="where">
      <b>{`Seq ${figure(lens.asOf)} of ${figure(head)}`}</b>
      <span class="muted">{notes?.filter(Boolean).join(" · ")}</span>
    </div>
  );
}

/** With the position fixed, so that the link shows the same when the space has grown. */
async function copyLink(at: number): Promise<void> {
  try {
    await navigator.clipboard.writeText(new URL(hrefTo({ at }), location.href).href);
    announce("Link copied");
  } catch {
    // There is no clipboard over plain HTTP, loopback aside.
    go({ at });
    announce("Copy the link from the address bar");
  }
}

function ViewerPicker(): VNode {
  const { viewer = "" } = useScene().lens;
  const isBound = useSession().grant.participant !== undefined;
  // Not the scene's people: a viewer may not know of the others whom the user could view as.
  const people = useRead((space, { asOf }) => space.participants({ asOf })) ?? [];
  const unlisted = viewer && !people.some(({ id }) => id === viewer) ? [viewer] : [];
  const choices = [{ id: "", name: "Full access" }, ...people, ...unlisted];
  return <Select label="View as" of={choices} value={viewer} disabled={isBound} set={(viewer) => go({ viewer })} />;
}

/** One mark of each kind is drawn in each of so many stretches, so that a long history draws as fast as a short one. */
const SLOTS = 90;

type Placed = { kind: Mark["kind"]; stop: number };

/** The slider, its marks, and the keys and buttons that step between them. */
function Track({ scale }: { scale: Scale }): VNode {
  const { lens, address, marks } = useScene();
  const { max, describe } = scale;
  const here = scale.stopOf({ seq: lens.asOf, time: lens.until }) ?? max;
  const { stops, clusters } = useMemo(() => {
    const all = marks.map((mark) => ({ kind: mark.kind, stop: scale.stopOf(mark) ?? -1 }));
    const placed = all.filter(({ stop }) => stop >= 0).sort((a, b) => a.stop - b.stop);
    const slots = Map.groupBy(placed, ({ kind, stop }) => `${kind} ${Math.floor((stop / max) * SLOTS)}`);
    const clusters = [...slots.values()].map((members) => ({ ...(members[0] as Placed), size: members.length }));
    return { stops: placed.map(({ stop }) => stop), clusters };
  }, [marks, scale]);
  const travel = (to: number): void => slide(scale.addressOf(to));
  const toPrevious = (): void => travel(stops.findLast((stop) => stop < here) ?? 0);
  const toNext = (): void => travel(stops.find((stop) => stop > here) ?? max);
  useKeys({
    ",": () => travel(here - 1),
    ".": () => travel(here + 1),
    "[": toPrevious,
    "]": toNext,
    l: () => travel(max),
  });

  const from = address.panel === "changes" ? Math.min(address.from ?? 0, max) : undefined;
  const share = (stop: number): string => `${(100 * stop) / max}%`;
  const covered = { left: share(Math.min(from ?? 0, here)), width: share(Math.abs(here - (from ?? 0))) };
  return (
    <div class="track">
      <Button icon="previous" label="Previous mark" onClick={toPrevious} />
      <div class="rule">
        <div class="covered" style={covered} />
        {clusters.map(({ kind, stop, size }) => (
          <a
            key={`${kind} ${stop}`}
            class={`mark ${kind}`}
            style={{ left: share(stop) }}
            href={hrefTo(scale.addressOf(stop))}
            tabIndex={-1}
            title={`${count(size, kind)} ${size === 1 ? "at" : "from"} ${describe(stop)}`}
          >
            <span class="unseen">{`${kind} at ${describe(stop)}`}</span>
          </a>
        ))}
        <Slider label="Position" max={max} value={here} set={travel} describe={describe} />
        {from !== undefined && (
          <Slider label="Compare with" max={max} value={from} set={(seq) => slide({ from: seq })} />
        )}
      </div>
      <Button icon="next" label="Next mark" onClick={toNext} />
    </div>
  );
}
