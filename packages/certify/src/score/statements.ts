import { CONDITIONS, DENYING, HEDGES, HEDGING_VERBS, SUBJECTS } from "./english.js";
import type { Line } from "./lines.js";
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
  /** It opens its message, and says that what came before is wrong. */
  rejects: boolean;
}

const REJECTION =
  /^(?:(?:oh|well|wait|sorry|actually) )*(?:(?:no ?)+$|nope|nah$|wrong$|correction|scratch that|not true|that's (?:wrong|not (?:true|right)))/;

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
  const telling = clauses.filter((each) => isRejection(each) || keysOf(each).length > 0 || conditionOf(each));
  const statements: Statement[] = [];
  for (const [at, clause] of telling.entries()) {
    const [before, after] = [telling[at - 1], telling[at + 1]].map((other) =>
      !isRejection(other) && other?.[0]?.sentence === clause[0]?.sentence ? other : undefined,
    );
    // The "eggs or fish" of "I don't eat nuts, eggs or fish".
    const goesOn = before && !clause.some(({ lower }) => SUBJECTS.has(lower.replace(/'.*/, "")));
    const keys = keysOf(clause);
    statements.push({
      line,
      keys: isRejection(clause) && keys.length === 0 ? ["no"] : keys,
      text: textOf(clause),
      denials:
        (clause.some(isNegator) ? 1 : 0) |
        (keys.some((key) => DENYING.has(key)) ? 2 : 0) |
        ((goesOn && statements.at(-1)?.denials) || 0),
      hedged: clause.some(({ text, lower }, place) => text !== "May" && isHedge(lower, clause[place - 1]?.lower)),
      asked: clause.some(({ asked }) => asked),
      condition: [clause, before, after].map(conditionOf).find(Boolean),
      rejects: at === 0 && tokens.indexOf(clause[0] as Token) < 3 && isRejection(clause),
    });
  }
  // Saying it again in one breath adds nothing.
  return [...new Map(statements.map((each) => [JSON.stringify({ ...each, line: 0 }), each])).values()];
}

function textOf(clause: readonly Token[]): string {
  return clause.map(({ lower }) => lower).join(" ");
}

function isRejection(clause: readonly Token[] = []): boolean {
  return REJECTION.test(textOf(clause));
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
