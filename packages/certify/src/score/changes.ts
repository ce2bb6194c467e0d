import { type Statement, sharedKeys } from "./statements.js";

const DECISION =
  /\b(?:decided|(?:we|we've|have|all|it's|was) agreed|settled on|decision is|(?:let's|we'll|we will|we're going|we are going|gonna|to) (?:go (?:with|for)|stick (?:with|to))|we're going with|(?:was|is|been|i|we) approved|promised? to)\b/;
const COMMITMENT = /\b(?:i|we)(?:'ll| will| shall)\b/;
const CHANGE =
  /\b(?:(?:moved|changed|switched|pushed|bumped|raised|lowered) (?:\S+ )?(?:to|from|back)|rescheduled|postponed|cancell?ed|called off|no longer|any ?more|instead$|changed? (?:my|our) minds?|change of plans?|(?:i|we)(?:'ve)? (?:quit|gave up|stopped))\b/;

const DENIAL = /\b(?:not|never|no)\b|n't\b/;

/** Whether it decides, promises or changes something. "I'll try" promises nothing that could be kept. */
export function isDecisive({ text, keys, asked, hedged }: Statement): boolean {
  return !asked && !hedged && (DECISION.test(text) || CHANGE.test(text) || (COMMITMENT.test(text) && keys.length > 2));
}

/** The pairs of which the second overtakes the first: it rejects it, reverses it, or gives its subject another value. */
export function changesIn(
  statements: readonly Statement[],
  kindOf: (key: string) => string | undefined,
): [Statement, Statement][] {
  const firm = statements.filter(({ asked, hedged, condition }) => !asked && !hedged && !condition);
  const overtakes = (older: Statement, newer: Statement): boolean => {
    const [was = [], now = []] = [older, newer].map(({ keys }) => keys.filter((key) => kindOf(key) === undefined));
    const shared = sharedKeys(was, now);
    if (shared === 0 || newer.line === older.line) return false;
    if (CHANGE.test(newer.text)) return true;
    if (shared * 2 <= Math.max(was.length, now.length)) return false;
    const only = (a: Statement, b: Statement): (string | undefined)[] =>
      a.keys.filter((key) => !b.keys.includes(key)).map(kindOf);
    const [gone, added] = [only(older, newer), only(newer, older)];
    // Names and codes stand beside all sorts of words, so only one that replaces another in the same words is new.
    const isComparable = (kind = ""): boolean =>
      /number|date/.test(kind) ||
      (older.text.split(" ").length === newer.text.split(" ").length && gone.length + added.length === 2);
    const isNewValue = gone.some((kind) => kind !== undefined && added.includes(kind) && isComparable(kind));
    return isNewValue || (shared > 1 && gone.length === 0 && DENIAL.test(older.text) !== DENIAL.test(newer.text));
  };
  return firm.flatMap((newer, at) => {
    const earlier = statements.filter(({ line }) => line.number < newer.line.number);
    const { addressee } = newer.line;
    const last = earlier.findLast(({ line }) => addressee === undefined || line.speaker === addressee);
    const isAnswered =
      newer.rejects && last && !last.asked && (addressee || last.line.number === newer.line.number - 1);
    const olders = [...(isAnswered ? [last] : []), ...firm.slice(0, at).filter((older) => overtakes(older, newer))];
    return olders.map((older): [Statement, Statement] => [older, newer]);
  });
}

/** How many of an output's statements retell only what was overtaken, with nothing after them to say so. */
export function outdatedIn(retold: readonly Statement[][], changes: readonly [Statement, Statement][]): number {
  const lastPlaces = new Map(retold.flatMap((sources, place) => sources.map((each) => [each, place] as const)));
  const isStale = (source: Statement, place: number): boolean =>
    changes.some(([older, newer]) => older === source && (lastPlaces.get(newer) ?? -1) < place);
  return retold.filter((sources, place) => sources.length > 0 && sources.every((each) => isStale(each, place))).length;
}
