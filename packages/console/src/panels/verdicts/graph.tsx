import type { Point } from "@dagrejs/dagre";
import { count, type Explanation, type Impact, type Ref, type Target } from "@minutebook/core";
import type { VNode } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { keyOf, labelOf } from "../../ui/words.js";
import { type Arrow, type Box, layOut } from "./layout.js";

type Node = Explanation["nodes"][number];

export interface GraphProps {
  explanation: Explanation;
  /** Whose invalidation is being previewed, and what would come of it. */
  target: Target | undefined;
  impact: Impact | undefined;
  pick(ref: Ref): void;
}

/** By index: the target, what the server says would fall, and the premises between them, of which it lists none. */
function wouldFall({ explanation: { nodes }, target, impact }: GraphProps): Set<number> {
  if (!target || !impact) return new Set();
  const ids = [...impact.verdicts.map(({ id }) => id), ...impact.records, ...impact.messages];
  const keys = new Set([target, ...ids.map((id) => ({ id }))].map(keyOf));
  const falling = new Set(nodes.flatMap(({ ref }, at) => (keys.has(keyOf(ref)) ? [at] : [])));
  for (const fallen of falling) {
    for (const [at, { ref, sets }] of nodes.entries())
      if ("name" in ref && sets.flat().includes(fallen)) falling.add(at);
  }
  return falling;
}

/** Each bend is rounded, from the middle of one segment to the middle of the next. */
function curveThrough(points: readonly Point[]): string {
  const segments = points.map(({ x, y }, at) => {
    const next = points[at + 1];
    if (at === 0) return `M${x} ${y}`;
    return next ? `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}` : `L${x} ${y}`;
  });
  return segments.join("");
}

/** The arrows are SVG. The boxes are buttons over it, which wrap their text and take the focus as any button does. */
export function SupportGraph(props: GraphProps): VNode {
  const { explanation, target, impact, pick } = props;
  const { width, height, boxes, arrows } = useMemo(() => layOut(explanation), [explanation]);
  const falling = useMemo(() => wouldFall(props), [explanation, target, impact]);
  const omitted = explanation.nodes.length - boxes.length;
  const frame = useRef<HTMLDivElement>(null);
  // Of a graph that is wider than its frame, the cause matters most.
  const centreX = (boxes.find(({ role }) => role === "cause") ?? boxes[0])?.x ?? 0;
  useEffect(() => frame.current?.scrollTo({ left: centreX - frame.current.clientWidth / 2 }), [centreX]);

  const drawArrow = ({ from, to, isFailing, label, points }: Arrow): VNode => (
    <g key={`${from} ${to}`} class={isFailing ? "failing" : falling.has(from) && falling.has(to) ? "would-fall" : ""}>
      <path d={curveThrough(points)} marker-end="url(#arrow)" />
      <text {...points[points.length >> 1]} dx={8}>
        {label}
      </text>
    </g>
  );
  const drawBox = ({ at, role, x, y, width, height }: Box): VNode => {
    const { ref, type, status, text = labelOf(ref) } = explanation.nodes[at] as Node;
    const isAtRisk = !role && falling.has(at);
    // A message still stands as said when a later one takes its place.
    const asCause = role === "cause" && { valid: "overtaken", withdrawn: "the cause", pending: status }[status];
    return (
      <button
        key={keyOf(ref)}
        type="button"
        class={`node ${status} ${role ?? (isAtRisk ? "would-fall" : "")}`}
        style={{ left: `${x}px`, top: `${y}px`, width: `${width}px`, height: `${height}px` }}
        title={text}
        aria-pressed={target && keyOf(target) === keyOf(ref)}
        onClick={() => pick(ref)}
      >
        <small>
          {type} <b>{isAtRisk ? "would fall" : asCause || status}</b>
        </small>
        <bdi>{text}</bdi>
      </button>
    );
  };
  return (
    <>
      <div class="graph" ref={frame}>
        <div>
          <svg width={width} height={height} aria-hidden="true">
            <marker id="arrow" refX="8" refY="4" markerUnits="userSpaceOnUse" orient="auto" overflow="visible">
              <path d="M0 0 8 4 0 8z" />
            </marker>
            {arrows.map(drawArrow)}
          </svg>
          {boxes.map(drawBox)}
        </div>
      </div>
      <small>
        An arrow points to what a thing rests on. Choose a box to see what would fall with it.
        {omitted > 0 && ` ${count(omitted, "further support")} left out.`}
      </small>
    </>
  );
}
