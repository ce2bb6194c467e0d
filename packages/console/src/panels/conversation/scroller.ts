// The page holds only the messages around the one at the top of the view, and reads them again as that moves.
import type { MessageRow } from "@minutebook/core";
import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useLoad, useTracked } from "../../state/load.js";

const ROWS_AT_THE_END = 60;
const ROWS_EACH_SIDE = 90;
/** How near an end of the rows the user may come before they are read again. */
const MARGIN_PX = 1000;

/** A message, and how far below the top of the view it stands. */
type Anchor = { seq: number; offsetPx: number } | "end";
type ReadPage = (page: { before?: number; after?: number; limit: number }) => Promise<MessageRow[]>;

interface Stretch {
  rows: MessageRow[];
  hasEarlier: boolean;
  hasLater: boolean;
}

interface Scroller {
  view: RefObject<HTMLElement | null>;
  stretch: Stretch | undefined;
  /** The seq at the top of the view, or undefined at the very end. */
  top: number | undefined;
  goTo(anchor: Anchor): void;
  onScroll(): void;
}

async function readAround(read: ReadPage, anchor: Anchor): Promise<Stretch> {
  const limit = anchor === "end" ? ROWS_AT_THE_END : ROWS_EACH_SIDE;
  const pages = anchor === "end" ? [{}] : [{ before: anchor.seq }, { after: Math.max(0, anchor.seq - 1) }];
  const [earlier = [], later = []] = await Promise.all(pages.map((page) => read({ ...page, limit })));
  return { rows: [...earlier, ...later], hasEarlier: earlier.length === limit, hasLater: later.length === limit };
}

const rowsIn = (view: HTMLElement): HTMLElement[] => [...view.querySelectorAll<HTMLElement>("[data-seq]")];
const pxBelow = (view: HTMLElement): number => view.scrollHeight - view.scrollTop - view.clientHeight;

function anchorIn(view: HTMLElement | null, stretch: Stretch | undefined): Anchor {
  if (!view || (!stretch?.hasLater && pxBelow(view) < 8)) return "end";
  const row = rowsIn(view).find((each) => each.offsetTop + each.offsetHeight > view.scrollTop);
  return row ? { seq: Number(row.dataset.seq), offsetPx: row.offsetTop - view.scrollTop } : "end";
}

function scrollTo(view: HTMLElement, anchor: Anchor): void {
  const row = anchor !== "end" && rowsIn(view).find((each) => Number(each.dataset.seq) >= anchor.seq);
  view.scrollTop = row ? row.offsetTop - anchor.offsetPx : view.scrollHeight;
}

/** Rows have any height, so the view is held still by its top row, measured just before each change. */
export function useScroller(read: ReadPage, inputs: readonly unknown[]): Scroller {
  const view = useRef<HTMLElement>(null);
  const [top, setTop] = useState<number>();
  const now = useRef<{ stretch?: Stretch; anchor?: Anchor; widthPx?: number; goal?: { anchor: Anchor } }>({}).current;
  const loading = useLoad(async () => {
    const { goal } = now;
    const centre = goal?.anchor ?? anchorIn(view.current, now.stretch);
    const stretch = await readAround(read, centre);
    return { stretch, goal, centre, anchor: goal?.anchor ?? anchorIn(view.current, now.stretch) };
  }, inputs);
  const { value: shown, isBusy, error, reload } = useTracked(loading);

  function onScroll(): void {
    const element = view.current;
    if (!element || !shown) return;
    const anchor = anchorIn(element, shown.stretch);
    if (element.clientWidth === now.widthPx) now.anchor = anchor;
    setTop(anchor === "end" ? undefined : anchor.seq);
    const { hasEarlier, hasLater } = shown.stretch;
    const isNearAnEnd = (hasEarlier && element.scrollTop < MARGIN_PX) || (hasLater && pxBelow(element) < MARGIN_PX);
    const hasMoved = anchor !== "end" && (shown.centre === "end" || shown.centre.seq !== anchor.seq);
    if (isNearAnEnd && hasMoved && !isBusy && !error) reload();
  }

  useLayoutEffect(() => {
    if (view.current && shown) scrollTo(view.current, shown.anchor);
    Object.assign(now, { stretch: shown?.stretch, widthPx: view.current?.clientWidth });
    if (now.goal === shown?.goal) now.goal = undefined;
    onScroll();
  }, [shown]);
  useEffect(() => {
    // A change of width rewraps every row.
    const element = view.current as HTMLElement;
    const observer = new ResizeObserver(() => {
      if (element.clientWidth !== now.widthPx && now.anchor) scrollTo(element, now.anchor);
      now.widthPx = element.clientWidth;
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, []);

  function goTo(anchor: Anchor): void {
    now.goal = { anchor };
    reload();
  }
  return { view, stretch: shown?.stretch, top, goTo, onScroll };
}
