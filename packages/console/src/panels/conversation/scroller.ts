import type { RefObject } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useRetry } from "../../state/load.js";
import { around, latest, type ReadPage, type Stretch, withEarlier, withLater } from "./stretch.js";

/** How near an end of the stretch the user may come before more is fetched. */
const MARGIN_PX = 1000;

/** Where to look: the end, a seq, or wherever the user already is. */
export type Aim = "end" | "here" | { seq: number; block: "start" | "center" };

export interface Scroller {
  list: RefObject<HTMLElement | null>;
  stretch: Stretch | undefined;
  error: unknown;
  /** The seq at the top of the view, or undefined at the very end. */
  top: number | undefined;
  aim(where: Aim): void;
  retry(): void;
  onScroll(): void;
}

interface Anchor {
  seq: number;
  /** From the top of the view. */
  offsetPx: number;
}

function rowsOf(list: HTMLElement): HTMLElement[] {
  return [...list.querySelectorAll<HTMLElement>("[data-seq]")];
}

function anchorOf(list: HTMLElement): Anchor | undefined {
  const row = rowsOf(list).find((each) => each.offsetTop + each.offsetHeight > list.scrollTop);
  return row && { seq: Number(row.dataset.seq), offsetPx: row.offsetTop - list.scrollTop };
}

function pxBelow(list: HTMLElement): number {
  return list.scrollHeight - list.scrollTop - list.clientHeight;
}

type Place = Anchor | "end";

function scrollTo(list: HTMLElement, place: Place): void {
  const row = place === "end" ? undefined : rowsOf(list).find((each) => Number(each.dataset.seq) >= place.seq);
  list.scrollTop = row && place !== "end" ? row.offsetTop - place.offsetPx : list.scrollHeight;
}

/** Rows have any height, so the view is held still by its top row, measured just before each change. */
export function useScroller(read: ReadPage): Scroller {
  const list = useRef<HTMLElement>(null);
  const [shown, setShown] = useState<{ stretch?: Stretch; place?: Place; error?: unknown }>({});
  const [top, setTop] = useState<number>();
  const work = useRef<{ read: ReadPage; stretch?: Stretch; next?: Aim; last?: Aim; isBusy?: boolean }>({
    read,
  }).current;
  const held = useRef<{ place?: Place; widthPx?: number }>({}).current;
  work.read = read;

  const isAtEnd = (): boolean => !work.stretch || !list.current || (work.stretch.isLast && pxBelow(list.current) < 8);
  const here = (): Anchor | undefined => (list.current ? anchorOf(list.current) : undefined);

  async function change(load: () => Promise<Stretch>, place: () => Place | undefined): Promise<void> {
    work.isBusy = true;
    try {
      const stretch = await load();
      setShown({ stretch, place: place() });
    } catch (error) {
      setShown({ stretch: work.stretch, error });
    }
  }

  function proceed(): void {
    const { next, stretch, read, isBusy } = work;
    const view = list.current;
    if (isBusy || !view) return;
    Object.assign(work, { next: undefined, last: next });
    if (next === "end" || (next === "here" && isAtEnd()))
      void change(
        () => latest(read),
        () => "end",
      );
    else if (next === "here") void change(() => around(read, here()?.seq ?? 1), here);
    else if (next) {
      const offsetPx = next.block === "center" ? view.clientHeight / 3 : 0;
      void change(
        () => around(read, next.seq),
        () => ({ seq: next.seq, offsetPx }),
      );
    } else if (!stretch || shown.error) return;
    else if (!stretch.isFirst && view.scrollTop < MARGIN_PX) void change(() => withEarlier(read, stretch), here);
    else if (!stretch.isLast && pxBelow(view) < MARGIN_PX) void change(() => withLater(read, stretch), here);
  }

  function onScroll(): void {
    const place = isAtEnd() ? "end" : here();
    if (list.current?.clientWidth === held.widthPx) held.place = place;
    setTop(place === "end" ? undefined : place?.seq);
    proceed();
  }

  useLayoutEffect(() => {
    const { place, stretch } = shown;
    const view = list.current;
    if (view && place) scrollTo(view, place);
    held.widthPx = view?.clientWidth;
    Object.assign(work, { stretch, isBusy: false });
    onScroll();
  }, [shown]);
  useEffect(() => {
    // A change of width rewraps every row.
    const view = list.current as HTMLElement;
    const observer = new ResizeObserver(() => {
      if (view.clientWidth !== held.widthPx && held.place) scrollTo(view, held.place);
      held.widthPx = view.clientWidth;
    });
    observer.observe(view);
    return () => observer.disconnect();
  }, []);

  const aim = (where: Aim): void => {
    if (where !== "here" || !work.next) work.next = where;
    proceed();
  };
  const retry = (): void => aim(work.last ?? "here");
  useRetry(shown.error, retry);
  return { list, stretch: shown.stretch, error: shown.error, top, aim, retry, onScroll };
}
