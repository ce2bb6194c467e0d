import type { Mark } from "@minutebook/core";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import { useKeys } from "../shell/shortcuts.js";
import { hrefTo, slide } from "../state/address.js";
import { useScene } from "../state/scene.js";
import { Button } from "../ui/buttons.js";
import { count } from "../ui/words.js";
import type { Scale } from "./scales.js";
import { Slider } from "./slider.js";

/** One mark of each kind is drawn in each of so many stretches, so that a long history draws as fast as a short one. */
const SLOTS = 90;

type Placed = { kind: Mark["kind"]; stop: number };

/** The slider, its marks, and the keys and buttons that step between them. */
export function Track({ scale }: { scale: Scale }): VNode {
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
