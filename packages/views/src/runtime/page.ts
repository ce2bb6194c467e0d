/** The first `limit` results of `pick` that are not undefined. */
export function collect<T, R>(items: Iterable<T>, limit: number, pick: (item: T) => R | undefined): R[] {
  const rows: R[] = [];
  for (const item of limit > 0 ? items : []) {
    const row = pick(item);
    if (row !== undefined && rows.push(row) >= limit) break;
  }
  return rows;
}

export function* first<T>(items: Iterable<T>, most: number): Generator<T> {
  let left = most;
  for (const item of items) {
    if (left-- === 0) return;
    yield item;
  }
}

/** Merges lists that are each in seq order, rising or falling, into one. */
export function* merge<T extends { seq: number }>(lists: readonly Iterable<T>[], direction: 1 | -1): Generator<T> {
  const iterators = lists.map((list) => list[Symbol.iterator]());
  const heads = iterators.map((iterator): T | undefined => iterator.next().value);
  for (;;) {
    let first = -1;
    for (const [at, head] of heads.entries()) {
      if (head && (first < 0 || (head.seq - (heads[first] as T).seq) * direction < 0)) first = at;
    }
    if (first < 0) return;
    yield heads[first] as T;
    heads[first] = iterators[first]?.next().value;
  }
}

/** Where a page of a list lies. `after` is the last seq of the page before, whichever way the list runs. */
export function pageAt(
  position: number,
  { after, newestFirst }: { after?: number; newestFirst?: boolean },
): { window: { after: number; through: number }; direction: "forwards" | "backwards" } {
  const through = newestFirst && after !== undefined ? Math.min(position, after - 1) : position;
  const window = { after: newestFirst ? 0 : (after ?? 0), through };
  return { window, direction: newestFirst ? "backwards" : "forwards" };
}
