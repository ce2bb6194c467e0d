// Which part of a support graph is drawn, and where.
import { Graph, layout, type Point } from "@dagrejs/dagre";
import type { Explanation } from "@minutebook/core";
import { keyOf } from "../../ui/words.js";

const BOX = { width: 216, height: 78 };
/** Beside those on a failing path. */
const MOST_NODES = 24;
const MOST_PATHS = 6;
/** Of a longer path, so many steps are drawn from each end. */
const PATH_ENDS = 5;

/** `at`, `from` and `to` are indexes into the explanation's nodes. A box is placed by its centre. */
export type Box = Point & typeof BOX & { at: number; role?: "failing" | "cause" };
/** The label is "or" on an alternative support, and a count where steps are left out. */
export type Arrow = { from: number; to: number; isFailing?: true; label?: string; points: Point[] };

/** The failing paths first, then the nearest supports, as many as can be read. */
export function layOut({ nodes, causes }: Explanation): {
  width?: number;
  height?: number;
  boxes: Box[];
  arrows: Arrow[];
} {
  const boxes = new Map<number, Box>();
  const arrows = new Map<string, Arrow>();
  const addBox = (at: number, role?: Box["role"]): unknown => boxes.set(at, { ...BOX, x: 0, y: 0, at, role });
  const addArrow = (arrow: Omit<Arrow, "points">): unknown =>
    arrows.set(`${arrow.from} ${arrow.to}`, { ...arrow, points: [] });

  addBox(0);
  const indexes = new Map(nodes.map(({ ref }, at) => [keyOf(ref), at]));
  const paths = causes.slice(0, MOST_PATHS).map(({ path }) => path.flatMap((ref) => indexes.get(keyOf(ref)) ?? []));
  for (const path of paths) {
    const skipped = Math.max(0, path.length - 2 * PATH_ENDS);
    path.toSpliced(PATH_ENDS, skipped).forEach((to, step, steps) => {
      addBox(to, paths.some((each) => each.at(-1) === to) ? "cause" : "failing");
      const label = step === PATH_ENDS && skipped > 0 ? `${skipped} more` : undefined;
      if (step > 0) addArrow({ from: steps[step - 1] as number, to, isFailing: true, label });
    });
  }

  const most = boxes.size + MOST_NODES;
  for (const from of boxes.keys()) {
    for (const [set, members] of nodes[from]?.sets.entries() ?? []) {
      for (const to of members) {
        if (!boxes.has(to) && boxes.size < most) addBox(to);
        const known = arrows.get(`${from} ${to}`);
        const label = known?.label ?? (set > 0 ? "or" : undefined);
        if (boxes.has(to) && to !== from) addArrow({ ...known, from, to, label });
      }
    }
  }

  // Dagre writes the places into the boxes and arrows that it is given.
  const graph = new Graph().setGraph({ nodesep: 20, ranksep: 34, marginx: 12, marginy: 12 });
  for (const [at, box] of boxes) graph.setNode(`n${at}`, box);
  for (const arrow of arrows.values()) graph.setEdge(`n${arrow.from}`, `n${arrow.to}`, arrow);
  layout(graph);
  return { ...graph.graph(), boxes: [...boxes.values()], arrows: [...arrows.values()] };
}
