import type { Explanation, Ref } from "@minutebook/core";
import type { VNode } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { count, keyOf, labelOf } from "../../ui/words.js";
import { BOX, draw, type Point } from "./layout.js";

interface Props {
  explanation: Explanation;
  /** The keys of what a previewed invalidation would bring down. */
  affected: ReadonlySet<string>;
  picked: string | undefined;
  pick(ref: Ref): void;
}

/** Each bend is rounded, from the middle of one segment to the middle of the next. */
function curveThrough(points: readonly Point[]): string {
  const segments = points.map(({ x, y }, at) => {
    const next = points[at + 1];
    if (at === 0) return `M${x} ${y}`;
    if (!next) return `L${x} ${y}`;
    return `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}`;
  });
  return segments.join("");
}

/** The lines are SVG. The boxes are buttons over it, which wrap their text and take the focus as any button does. */
export function Graph({ explanation, affected, picked, pick }: Props): VNode {
  const { width, height, boxes, edges, omitted } = useMemo(() => draw(explanation), [explanation]);
  const frame = useRef<HTMLDivElement>(null);
  const rootX = boxes[0]?.x ?? 0;
  useEffect(() => {
    if (frame.current) frame.current.scrollLeft = rootX + (BOX.width - frame.current.clientWidth) / 2;
  }, [rootX]);
  const isAffected = (at: number): boolean => affected.has(keyOf(explanation.nodes[at]?.ref ?? { id: "" }));
  return (
    <figure>
      <div class="graph" ref={frame}>
        <div style={{ width: `${width}px`, height: `${height}px` }}>
          <svg width={width} height={height} aria-hidden="true">
            <marker
              id="arrow"
              viewBox="0 0 8 8"
              refX="8"
              refY="4"
              markerWidth="9"
              markerHeight="9"
              markerUnits="userSpaceOnUse"
              orient="auto"
            >
              <path d="M0 0 8 4 0 8z" />
            </marker>
            {edges.map(({ from, to, isFailing, label, points, middle }) => (
              <g
                key={`${from} ${to}`}
                class={isFailing ? "failing" : isAffected(from) && isAffected(to) ? "doomed" : undefined}
              >
                <path d={curveThrough(points)} marker-end="url(#arrow)" />
                <text x={middle.x + 8} y={middle.y + 2}>
                  {label}
                </text>
              </g>
            ))}
          </svg>
          {boxes.map(({ x, y, node, isFailing, isStruck }) => {
            const key = keyOf(node.ref);
            const wouldFall = !isFailing && affected.has(key);
            // A message still stands as said when a later one takes its place.
            const status = isStruck && node.status === "valid" ? "overtaken" : node.status;
            return (
              <button
                key={key}
                type="button"
                class={`node ${status} ${isFailing ? "failing" : ""} ${isStruck ? "struck" : ""} ${wouldFall ? "doomed" : ""}`}
                style={{ left: `${x}px`, top: `${y}px`, width: `${BOX.width}px`, height: `${BOX.height}px` }}
                title={node.text ?? labelOf(node.ref)}
                aria-pressed={key === picked}
                onClick={() => pick(node.ref)}
              >
                <span class="kind">
                  {node.type}{" "}
                  <b>{wouldFall ? "would fall" : isStruck && status === "withdrawn" ? "the cause" : status}</b>
                </span>
                <span class="label" dir="auto">
                  {node.text ?? labelOf(node.ref)}
                </span>
              </button>
            );
          })}
        </div>
      </div>
      <figcaption>
        An arrow points to what a thing rests on. Choose a box to see what would fall with it.
        {omitted > 0 && ` ${count(omitted, "further support")} left out.`}
      </figcaption>
    </figure>
  );
}
