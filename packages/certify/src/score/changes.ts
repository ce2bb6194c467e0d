import { type Statement, sharedKeys } from "./statements.js";

export type Changes = Map<Statement, Statement[]>;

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

/** For each statement, the later ones that overtake it: they reject it, reverse it, or give its subject another value. */
export function changesIn(statements: readonly Statement[], kindOf: (key: string) => string | undefined): Changes {
  const firm = new Set(statements.filter(({ asked, hedged, condition }) => !asked && !hedged && !condition));
  const overtakes = (older: Statement, newer: Statement): boolean => {
    const [was = [], now = []] = [older, newer].map(({ keys }) => keys.filter((key) => kindOf(key) === undefined));
    const shared = sharedKeys(was, now);
    if (shared === 0) return false;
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
  const changes: Changes = new Map();
  for (const newer of firm) {
    const { addressee, number } = newer.line;
    const earlier = statements.filter(({ line }) => line.number < number);
    const last = earlier.findLast(({ line }) => (addressee ? line.speaker === addressee : line.number === number - 1));
    const olders = earlier.filter(
      (older) => (older === last && newer.rejects && !older.asked) || (firm.has(older) && overtakes(older, newer)),
    );
    for (const older of olders) changes.get(older)?.push(newer) ?? changes.set(older, [newer]);
  }
  return changes;
}

/** How many of an output's statements retell only what was overtaken, with nothing after them to say so. */
export function outdatedIn(retold: readonly Statement[][], changes: Changes): number {
  const lastPlaces = new Map(retold.flatMap((sources, place) => sources.map((each) => [each, place] as const)));
  const isStale = (source: Statement, place: number): boolean =>
    changes.get(source)?.some((newer) => (lastPlaces.get(newer) ?? -1) < place) === true;
  return retold.filter((sources, place) => sources.length > 0 && sources.every((each) => isStale(each, place))).length;
}
