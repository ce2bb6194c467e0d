/*
 * A text for a prompt, filled item by item within a budget.
 *
 * 1. An item is taken only after all that have replaced it or put it in doubt, so a page is never only out of date.
 * 2. It is marked with them, and stands right after the first of them that is in its section.
 * 3. The old values that one statement replaced share a line.
 * 4. A heading is paid for by the first item under it.
 */
import { countTokens } from "./tokens.js";

export interface Section {
  heading: string;
  /** Sections are set out by this, and then by their first items. */
  order: number;
}

export interface Item {
  /** Absent for a remark. */
  id?: string;
  section: Section;
  /** Items are set out by this. */
  order: readonly [number, number];
  /** What has become of it. Absent if nothing has. */
  change?(): Change | undefined;
  /** The ways to show it, each shorter than the one before. With `mayCut`, also those that leave out what matters. */
  forms(mayCut: boolean): Form[];
}

/** An item's line under its heading, or moved away from it. */
export type Form = (isMoved: boolean, note?: string) => string;

export interface Change {
  /** Such as `replaced by m7`. */
  note: string;
  /** Nothing of it still holds. */
  isWhole: boolean;
  newer: Item[];
}

interface Placed {
  item: Item;
  form: Form;
  note: string | undefined;
  /** The older items that follow it, each list on one line. */
  beside: Map<string | Item, Placed[]>;
}

const JOINT = "; earlier ";

export function costOf(line: string): number {
  return countTokens(line) + 1;
}

export class Page {
  readonly #placed = new Map<Item, Placed | undefined>();
  readonly #sections = new Map<string, Placed[]>();
  readonly #cited: string[] = [];
  readonly #mostOld: number;
  #left: number;

  /** `mostOld` is the most old values to show of what one statement replaced. */
  constructor(budget: number, mostOld: number) {
    this.#left = budget;
    this.#mostOld = mostOld;
  }

  /** The ids of the items so far, in the order in which they were taken. */
  get cited(): readonly string[] {
    return this.#cited;
  }

  has(item: Item): boolean {
    return this.#placed.get(item) !== undefined;
  }

  /** Takes what is newer than an item, and then the item, as far as they fit. Returns whether it is on the page. */
  add(item: Item): boolean {
    if (this.#placed.has(item)) return this.has(item);
    this.#placed.set(item, undefined);
    const change = item.change?.();
    if (change?.newer.map((newer) => this.add(newer)).includes(false)) return false;
    const host = change?.newer.find(({ section }) => section.order === item.section.order);
    const placed = change && host ? this.#putBeside(item, change, host) : this.#putUnderHeading(item, change?.note);
    this.#placed.set(item, placed);
    if (placed && item.id !== undefined) this.#cited.push(item.id);
    return placed !== undefined;
  }

  /** `cited` is in the order in which the items were taken. */
  result(): { context: string; cited: string[] } {
    const sections = [...this.#sections.values()].map((all) => all.toSorted(earlierFirst) as [Placed, ...Placed[]]);
    sections.sort(([a], [b]) => a.item.section.order - b.item.section.order || earlierFirst(a, b));
    const lines = sections.flatMap((all) => [
      all[0].item.section.heading,
      ...all.flatMap((each) => linesOf([each], false)),
    ]);
    return { context: lines.filter(Boolean).join("\n"), cited: this.#cited };
  }

  #putUnderHeading(item: Item, note: string | undefined): Placed | undefined {
    const { heading } = item.section;
    const others = this.#sections.get(heading);
    const extra = others || !heading ? 0 : costOf(heading);
    const placed = this.#payFor(item, note, (form) => costOf(form(false, note)) + extra);
    if (placed && !others?.push(placed)) this.#sections.set(heading, [placed]);
    return placed;
  }

  #putBeside(item: Item, { note, isWhole }: Change, host: Item): Placed | undefined {
    const { beside } = this.#placed.get(host) as Placed;
    const key = isWhole ? note : item;
    const run = beside.get(key) ?? [];
    if (run.length >= this.#mostOld) return undefined;
    // Whichever is the latest of a run will bear the note, so that is paid for apart.
    const extra = costOf(run.length > 0 ? JOINT : ` (${note})`);
    const placed = this.#payFor(item, note, (form) => countTokens(form(true)) + extra);
    if (placed) beside.set(key, [...run, placed]);
    return placed;
  }

  /** The first item is cut rather than left out, or a short budget would go to poor ones that happen to be short. */
  #payFor(item: Item, note: string | undefined, priceOf: (form: Form) => number): Placed | undefined {
    for (const form of item.forms(this.#cited.length === 0)) {
      const price = this.#left === Infinity ? 0 : priceOf(form);
      if (price > this.#left) continue;
      this.#left -= price;
      return { item, form, note, beside: new Map() };
    }
    return undefined;
  }
}

function earlierFirst({ item: a }: Placed, { item: b }: Placed): number {
  return a.order[0] - b.order[0] || a.order[1] - b.order[1];
}

function linesOf(run: readonly Placed[], isMoved: boolean): string[] {
  const latestFirst = run.toSorted(earlierFirst).reverse();
  const own = latestFirst.map(({ form, note }, at) => form(isMoved, at === 0 ? note : undefined)).join(JOINT);
  return [own, ...latestFirst.flatMap(({ beside }) => [...beside.values()].flatMap((older) => linesOf(older, true)))];
}
