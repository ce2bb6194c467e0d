import type { Message, Unit } from "./units.js";

/** Added to each cost, or the shortest remarks would always seem the densest. */
const OVERHEAD_CHARS = 40;
/** In words of meaning. */
const NAME_WORTH = 5;

type Kept = ReadonlySet<Unit>;

/** All that is vital, then the cheapest sentences that hold every name and code, then what says the most for its size. */
export function choose(messages: readonly Message[], budget: number): Kept {
  const units = messages.flatMap((message) => message.units);
  const vital = units.filter((unit, at) => unit.isVital && !isRepeat(unit, units.slice(0, at)));
  const kept = withNeeds([...vital, ...holdersOfNames(units, vital)]);
  for (;;) {
    const [known, room] = [new Set([...kept].flatMap(({ terms }) => terms)), budget - sizeOf(kept)];
    const offers = units
      .filter((unit) => !kept.has(unit) && (kept.size === 0 || unit.terms.some((term) => !known.has(term))))
      .map((unit) => offerOf(unit, kept))
      .filter(({ cost }) => cost <= room || kept.size === 0);
    const best = bestOf(offers, (unit) => worthOf(unit, known));
    if (!best) return kept;
    for (const unit of best.added) kept.add(unit);
  }
}

function holdersOfNames(units: readonly Unit[], vital: readonly Unit[]): Unit[] {
  const missingFrom = (kept: Kept): Set<string> => {
    const speaking = new Set([...kept].flatMap(({ message }) => message.speaker.split(" ")));
    const held = new Set([...kept].flatMap(({ names }) => names));
    return new Set(
      units.flatMap(({ names }) => names).filter((name) => !held.has(name) && !speaking.has(name.toLowerCase())),
    );
  };
  let holders: Unit[] = [];
  for (;;) {
    const kept = withNeeds([...vital, ...holders]);
    const [missing, known] = [missingFrom(kept), new Set([...kept].flatMap(({ terms }) => terms))];
    const gainOf = ({ names }: Unit): number => names.filter((name) => missing.has(name)).length;
    const offers = units.filter((unit) => gainOf(unit) > 0).map((unit) => offerOf(unit, kept));
    const best = bestOf(offers, (unit) => NAME_WORTH * gainOf(unit) + worthOf(unit, known));
    if (!best) break;
    holders.push(best.unit);
  }

  // One that was taken early may have been made needless by a later one.
  for (const holder of holders.toSorted((a, b) => a.weight - b.weight)) {
    const rest = holders.filter((each) => each !== holder);
    if (missingFrom(withNeeds([...vital, ...rest])).size === 0) holders = rest;
  }
  return holders;
}

interface Offer {
  unit: Unit;
  /** The unit, and what it needs that is not kept yet. */
  added: Unit[];
  cost: number;
}

function offerOf(unit: Unit, kept: Kept): Offer {
  const added = withNeeds([unit], kept);
  return { unit, added: [...added], cost: sizeOf(added, kept) };
}

function bestOf(offers: readonly Offer[], worth: (unit: Unit) => number): Offer | undefined {
  const densities = offers.map(
    ({ added, cost }) => added.reduce((sum, each) => sum + worth(each), 0) / (cost + OVERHEAD_CHARS),
  );
  return offers[densities.indexOf(Math.max(...densities))];
}

function withNeeds(units: readonly Unit[], kept?: Kept): Set<Unit> {
  const all = new Set(units);
  for (const { needs } of all) for (const need of needs) if (!kept?.has(need)) all.add(need);
  return all;
}

/** In characters, with the labels that `kept` has not paid for. */
function sizeOf(units: Kept, kept?: Kept): number {
  let size = 0;
  for (const { text } of units) size += text.length + 1;
  for (const message of new Set([...units].map((unit) => unit.message)))
    if (!message.units.some((unit) => kept?.has(unit))) size += message.label.length + message.address.length + 2;
  return size;
}

/** The same speaker's same words, with nothing between them that may have changed the matter. */
function isRepeat({ text, terms, message }: Unit, earlier: readonly Unit[]): boolean {
  const last = earlier.findLast((each) => each.terms.filter((term) => terms.includes(term)).length * 2 >= terms.length);
  return last?.text === text && last.message.speaker === message.speaker;
}

/** Its words of meaning, at half their worth once they have been kept. */
function worthOf({ terms, weight }: Unit, known: ReadonlySet<string>): number {
  return weight * terms.reduce((sum, term) => sum + (known.has(term) ? 0.5 : 1), 0);
}
