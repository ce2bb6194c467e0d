import type { Reply } from "./replies.js";
import { type Statement, sharedKeys } from "./statements.js";

export type Changes = Map<Statement, Statement[]>;

// A statement's text has no "'s", so "let's" is "let".
const DECISION =
  /\b(?:decided|(?:we|we've|have|all|it|was) agreed|settled on|decision is|(?:let|we'll|we will|we're going|we are going|gonna|to) (?:go (?:with|for)|stick (?:with|to))|we're going with|(?:was|is|been|i|we) approved|promised? to)\b/;
/** In speech a group seldom says "decided". It says what is going to be done, or must be, and by whom. */
const PLAN =
  /\b(?:(?:i|we)(?:'ll| will| shall)|you(?:'ll| will) be|(?:we|you)(?:'re| are) (?:just |all |definitely )?(?:gonna|going to)|(?<!what |that |how )we (?:should|want|wanna)|(?:has|needs|got) to (?:be|have)|i'd like you to|(?:will|to|gonna) (?:be )?work(?:ing)? on)\b/;
const CHANGE =
  /\b(?:(?:moved|changed|switched|pushed|bumped|raised|lowered) (?:\S+ )?(?:to|from|back)|rescheduled|postponed|cancell?ed|called off|no longer|any ?more|instead$|changed? (?:my|our) minds?|change of plans?|(?:i|we)(?:'ve)? (?:quit|gave up|stopped))\b/;

const DENIAL = /\b(?:not|never|no)\b|n't\b/;

/** Whether it decides, promises or changes something. "I'll try" promises nothing that could be kept. */
export function isDecisive({ text, keys, asked, hedged, line }: Statement): boolean {
  const isDoubtful = asked || (hedged && !/\bi think we\b/.test(text));
  const isPlan =
    (PLAN.test(text) || (/\blet\b(?! say| see)/.test(text) && /\blet ?['’]s/i.test(line.text))) &&
    keys.length > (/\bi(?:'ll| will)/.test(text) ? 2 : 1);
  return !isDoubtful && (DECISION.test(text) || CHANGE.test(text) || isPlan);
}

/** For each statement, the later ones that overtake it: they reply to it, reverse it, or give its subject another value. */
export function changesIn(
  statements: readonly Statement[],
  replies: readonly Reply[],
  kindOf: (key: string) => string | undefined,
): Changes {
  const firm = statements.filter(({ asked, hedged, condition, isBare }) => !asked && !hedged && !condition && !isBare);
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
  const laterOf = (older: Statement): Statement[] => [
    ...replies.flatMap(({ statement, targets }) => (targets.includes(older) ? [statement] : [])),
    ...(firm.includes(older)
      ? firm.filter((newer) => newer.line.number > older.line.number && overtakes(older, newer))
      : []),
  ];
  return new Map(statements.map((older) => [older, laterOf(older)] as const).filter(([, later]) => later.length > 0));
}

/** How many of an output's statements retell only what was overtaken, with nothing after them to say so. */
export function outdatedIn(retold: readonly Statement[][], changes: Changes): number {
  const lastPlaces = new Map(retold.flatMap((sources, place) => sources.map((each) => [each, place] as const)));
  const isStale = (source: Statement, place: number): boolean =>
    changes.get(source)?.some((newer) => (lastPlaces.get(newer) ?? -1) < place) === true;
  return retold.filter((sources, place) => sources.length > 0 && sources.every((each) => isStale(each, place))).length;
}
