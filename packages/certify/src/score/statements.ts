import { CONDITIONS, DENYING, HEDGES, HEDGING_VERBS, SUBJECTS } from "./english.js";
import type { Line } from "./lines.js";
import { type Stance, stanceOf } from "./stance.js";
import { isNegator, type Token } from "./tokens.js";

/** A clause, and how far its speaker stands behind it. */
export interface Statement {
  line: Line;
  /** Its words of meaning in order, with a number or a date as its value. */
  keys: string[];
  /** All its words, in lower case. */
  text: string;
  /** One bit for a word such as "not", and one for a word such as "refuse". */
  denials: number;
  hedged: boolean;
  asked: boolean;
  /** The sense of the condition that it states, or that it depends on. */
  condition: string | undefined;
  stance: Stance | undefined;
  /** It has a stance and no word of meaning, as "I did not" has. Its one key is then "yes" or "no". */
  isBare: boolean;
}

/** A longer one may hold its own consequence, with no comma before it. */
const PROVISO_WORDS = 8;

export function statementsIn(tokens: readonly Token[], line: Line): Statement[] {
  const clauses: Token[][] = [];
  for (const [at, token] of tokens.entries()) {
    const [open = [], last] = [clauses.at(-1), tokens[at - 1]];
    // "b after a" may be retold as "a, then b".
    const isBreak = token.clause !== last?.clause || /^(?:before|after)$/.test(token.lower);
    // "I don't see why the, uh, pump is broken" denies nothing until its second part.
    const isUnfinished = (): boolean =>
      token.sentence === last?.sentence &&
      open.some(isNegator) &&
      keysOf(open).length === 0 &&
      /^(?:the|an?|that|to)$/.test(last.lower);
    if (!isBreak || isUnfinished()) open.push(token);
    else clauses.push([token]);
  }
  const telling = clauses.filter((each) => keysOf(each).length > 0 || conditionOf(each));
  const statements: Statement[] = [];
  for (const clause of clauses) {
    const [at, keys] = [telling.indexOf(clause), keysOf(clause)];
    // A condition that is a sentence by itself governs the one before, as a dispute would.
    const isAlone = !clauses.some((other) => other !== clause && other[0]?.sentence === clause[0]?.sentence);
    const isProviso =
      isAlone && conditionOf(clause) && keys.length > 0 && clause.length <= PROVISO_WORDS && !clause[0]?.asked;
    const stance = isProviso ? "dispute" : stanceOf(clause, keys);
    const isBare = at < 0;
    if (isBare && !stance) continue;
    const [before, after] = (isBare ? [] : [telling[at - 1], telling[at + 1]]).map((other) =>
      other?.[0]?.sentence === clause[0]?.sentence ? other : undefined,
    );
    // The "eggs or fish" of "I don't eat nuts, eggs or fish".
    const goesOn = before && !clause.some(({ lower }) => SUBJECTS.has(lower.replace(/'.*/, "")));
    const governing = goesOn && statements.findLast((each) => !each.isBare);
    statements.push({
      line,
      keys: isBare ? [stance === "yes" || stance === "agreed" ? "yes" : "no"] : keys,
      text: clause.map(({ lower }) => lower).join(" "),
      denials:
        (!isBare && clause.some(isNegator) ? 1 : 0) |
        (keys.some((key) => DENYING.has(key)) ? 2 : 0) |
        (governing ? governing.denials : 0),
      hedged: clause.some(({ text, lower }, place) => text !== "May" && isHedge(lower, clause[place - 1]?.lower)),
      asked: clause.some(({ asked }) => asked),
      condition: [clause, before, after].map(conditionOf).find(Boolean),
      stance,
      isBare,
    });
  }
  // Saying it again in one breath adds nothing.
  return [...new Map(statements.map((each) => [JSON.stringify({ ...each, line: 0 }), each])).values()];
}

/** A word that is stammered counts once, as does a value that takes several. */
function keysOf(clause: readonly Token[]): string[] {
  return clause.flatMap(({ value, content }) => (value ?? content) || []).filter((key, at, all) => key !== all[at - 1]);
}

/** "When" tells a time more often than it sets a condition. */
function conditionOf([opener]: readonly Token[] = []): string | undefined {
  return opener && !opener.lower.startsWith("when") ? CONDITIONS.get(opener.lower) : undefined;
}

function isHedge(word: string, before: string | undefined): boolean {
  return HEDGES.has(word) || (before === "i" && HEDGING_VERBS.has(word));
}

/** Whether a retelling has the denial, hedge, condition and question mark of its source. */
export function agrees(source: Statement, told: Statement): boolean {
  return (
    source.denials === told.denials &&
    (told.hedged || !source.hedged) &&
    (told.asked || !source.asked || /\b(?:ask|wonder)/.test(told.text)) &&
    (source.condition ?? told.condition) === told.condition
  );
}

export function sharedKeys(a: readonly string[], b: readonly string[]): number {
  return new Set(a.filter((key) => b.includes(key))).size;
}
