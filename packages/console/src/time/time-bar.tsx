import type { Mark } from "@minutebook/core";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { useKeys } from "../shell/shortcuts.js";
import { followsLog, go, hasBothClocks, hrefTo, slide, travelTo } from "../state/address.js";
import { useRead, useScene } from "../state/scene.js";
import { Button, Choice, Input } from "../ui/controls.js";
import { IconButton } from "../ui/icon.js";
import { announce } from "../ui/toast.js";
import { count, dayOf, figure, moment } from "../ui/words.js";
import { clustersOf, type Placed } from "./marks.js";
import { useScale } from "./scales.js";
import { Slider } from "./slider.js";

const SLOTS = 90;
const LEGEND: readonly Mark["kind"][] = ["update", "withdrawal"];

export function TimeBar(): VNode {
  const { lens, isLive, address, marks, trouble } = useScene();
  const byLog = followsLog(address);
  const scale = useScale();
  const { max } = scale;
  const stop = scale.stopOf({ seq: lens.asOf, time: lens.until }) ?? max;
  const { placed, clusters } = useMemo(() => {
    const all = marks.map((mark) => ({ kind: mark.kind, stop: scale.stopOf(mark) }));
    const placed = all.filter((each): each is Placed => each.stop !== undefined).sort((a, b) => a.stop - b.stop);
    return { placed, clusters: clustersOf(placed, max, SLOTS) };
  }, [marks, scale]);
  const travel = (to: number): void => slide(scale.addressOf(to));
  const toPrevious = (): void => travel(placed.findLast((mark) => mark.stop < stop)?.stop ?? 0);
  const toNext = (): void => travel(placed.find((mark) => mark.stop > stop)?.stop ?? max);
  useKeys({
    ",": () => travel(stop - 1),
    ".": () => travel(stop + 1),
    "[": toPrevious,
    "]": toNext,
    l: () => travel(max),
  });

  const from = address.panel === "changes" && address.from !== undefined ? Math.min(address.from, max) : undefined;
  const place = (at: number): string => `${(100 * at) / max}%`;
  return (
    <section class={isLive ? "time" : "time past"} aria-label="Time">
      <div class="row">
        <Button
          class={`live ${trouble ? "bad" : "good"}`}
          aria-pressed={isLive || trouble !== undefined}
          onClick={() => go(isLive ? { at: lens.asOf } : scale.addressOf(max))}
        >
          {trouble ?? (isLive ? "Live" : "Go live")}
        </Button>
        {byLog ? <LogPosition /> : <Day span={max > 1 && `${scale.describe(0)} to ${scale.describe(max - 1)}`} />}
        <div class="controls">
          <IconButton name="previous" label="Previous mark" onClick={toPrevious} />
          <IconButton name="next" label="Next mark" onClick={toNext} />
          <IconButton name="link" label="Copy a link to this view" onClick={() => void copyLink(lens.asOf)} />
          <ViewerPicker />
        </div>
      </div>
      <div class="track">
        <div class="rule">
          <div
            class="covered"
            style={{ left: place(Math.min(from ?? 0, stop)), width: place(Math.abs(stop - (from ?? 0))) }}
          />
          {clusters.map(({ kind, stop, marks }) => (
            <a
              key={`${kind} ${stop}`}
              class={`mark ${kind}`}
              style={{ left: place(stop) }}
              href={hrefTo(scale.addressOf(stop))}
              tabIndex={-1}
              title={`${count(marks, kind)} ${marks === 1 ? "at" : "from"} ${scale.describe(stop)}`}
            >
              <span class="unseen">{`${kind} at ${scale.describe(stop)}`}</span>
            </a>
          ))}
        </div>
        <Slider label="Position" class="position" max={max} value={stop} set={travel} describe={scale.describe} />
        {from !== undefined && (
          <Slider label="Compare with" class="from" max={max} value={from} set={(seq) => slide({ from: seq })} />
        )}
      </div>
      <div class="legend">
        {hasBothClocks(address.panel) ? (
          <Choice
            label="Travel by"
            of={["when it was said", "when it was logged"]}
            value={byLog ? "when it was logged" : "when it was said"}
            set={(choice) => go({ ...travelTo({}), clock: choice.endsWith("logged") ? "log" : "" })}
          />
        ) : (
          <span class="only">This panel goes by the log</span>
        )}
        {[...new Set([...LEGEND, ...clusters.map(({ kind }) => kind)])].map((kind) => (
          <span key={kind}>
            <i class={`mark ${kind}`} /> {kind}
          </span>
        ))}
      </div>
    </section>
  );
}

function Day({ span }: { span: string | false }): VNode {
  const { lens, address, unread } = useScene();
  const { until } = lens;
  const pick = ({ currentTarget: input }: { currentTarget: HTMLInputElement }): void => {
    if (input.validity.valid) slide(travelTo({ until: new Date(`${input.value}T23:59:59.999`).toJSON() ?? undefined }));
  };
  const notes = [
    !until && unread === 0 && span,
    address.at !== undefined && `as logged by seq ${figure(lens.asOf)}`,
    unread > 0 && `the Writer has ${count(unread, "message")} to read`,
  ];
  return (
    <div class="where">
      <Input
        type="date"
        aria-label="Go to a day"
        min="1000-01-01"
        max="9999-12-30"
        value={until && dayOf(until)}
        onChange={pick}
      />
      <strong>{until ? `All that was said by ${moment(until)}` : "All that has been said"}</strong>
      <span class="muted">{notes.filter(Boolean).join(" · ")}</span>
    </div>
  );
}

/** When the log learned of this position, and how far the conversation had come. */
function LogPosition(): VNode {
  const { head, lens } = useScene();
  const { value } = useRead(async (space, lens) => {
    const [last] = await space.messages({ ...lens, limit: 1 });
    const [event] = await Array.fromAsync(space.events({ ...lens, after: Math.max(0, lens.asOf - 1), limit: 1 }));
    return [last && `last said ${moment(last.time)}`, event && `logged ${moment(event.recordedAt)}`];
  });
  return (
    <div class="where">
      <strong>
        Seq {figure(lens.asOf)} of {figure(head)}
      </strong>
      <span class="muted">{value?.filter(Boolean).join(" · ")}</span>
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
  const { grant, lens, nameOf } = useScene();
  // Not the scene's people: a viewer may not know of the others whom the user could view as.
  const { value: everyone = [] } = useRead((space, { asOf }) => space.participants({ asOf }));
  const names = new Map(everyone.map(({ id, name }) => [id, name]));
  if (lens.viewer !== undefined && !names.has(lens.viewer)) names.set(lens.viewer, nameOf(lens.viewer));
  return (
    <div class="viewer">
      <label for="viewer">View as</label>
      <select
        id="viewer"
        value={lens.viewer ?? ""}
        disabled={grant.participant !== undefined}
        onChange={(event) => go({ viewer: event.currentTarget.value || undefined })}
      >
        <option value="">Full access</option>
        {[...names].map(([id, name]) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </select>
    </div>
  );
}
