/** From this length on, `difflib` starts no match at a character that makes up more than 1% of the second text. */
const POPULAR_FROM = 200;

interface Span {
  aFrom: number;
  aTo: number;
  bFrom: number;
  bTo: number;
}

/** The Ratcliff–Obershelp ratio, with the tie-breaking of Python's `difflib`, on which published scores depend. */
export function ratcliffRatio(first: string, second: string): number {
  const [a, b] = [[...first], [...second]];
  if (a.length + b.length === 0) return 1;
  const places = new Map<string, number[]>();
  for (const [at, letter] of b.entries()) {
    if (!places.get(letter)?.push(at)) places.set(letter, [at]);
  }
  if (b.length >= POPULAR_FROM) {
    for (const [letter, found] of places) if (found.length > Math.floor(b.length / 100) + 1) places.delete(letter);
  }
  let matched = 0;
  const open: Span[] = [{ aFrom: 0, aTo: a.length, bFrom: 0, bTo: b.length }];
  for (let span = open.pop(); span; span = open.pop()) {
    const block = longestBlock(a, b, places, span);
    if (block.aTo === block.aFrom) continue;
    matched += block.aTo - block.aFrom;
    open.push({ ...span, aTo: block.aFrom, bTo: block.bFrom }, { ...span, aFrom: block.aTo, bFrom: block.bTo });
  }
  return (2 * matched) / (a.length + b.length);
}

function longestBlock(a: string[], b: string[], places: Map<string, number[]>, span: Span): Span {
  let [i, j, size] = [span.aFrom, span.bFrom, 0];
  let runs = new Map<number, number>();
  for (let x = span.aFrom; x < span.aTo; x++) {
    const next = new Map<number, number>();
    for (const y of places.get(a[x] ?? "") ?? []) {
      if (y < span.bFrom || y >= span.bTo) continue;
      const run = (runs.get(y - 1) ?? 0) + 1;
      next.set(y, run);
      if (run > size) [i, j, size] = [x - run + 1, y - run + 1, run];
    }
    runs = next;
  }
  while (i > span.aFrom && j > span.bFrom && a[i - 1] === b[j - 1]) [i, j, size] = [i - 1, j - 1, size + 1];
  while (i + size < span.aTo && j + size < span.bTo && a[i + size] === b[j + size]) size++;
  return { aFrom: i, aTo: i + size, bFrom: j, bTo: j + size };
}
