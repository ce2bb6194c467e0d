import { CONDITIONS, HEDGES, HEDGING_VERBS } from "./english.js";
import { isNegator, type Token } from "./tokens.js";

/** A clause, and how far its speaker stands behind it. */
export interface Statement {
  speaker: string | undefined;
  contents: ReadonlySet<string>;
  words: ReadonlySet<string>;
  denied: boolean;
  hedged: boolean;
  /** The sense of the condition that it states, or that it depends on. */
  condition: string | undefined;
}

export function statementsIn(tokens: readonly Token[], speaker: string | undefined): Statement[] {
  const clauses: Token[][] = [];
  for (const [at, token] of tokens.entries()) {
    if (token.clause === tokens[at - 1]?.clause) clauses.at(-1)?.push(token);
    else clauses.push([token]);
  }
  const telling = clauses.filter((clause) => clause.some(({ content }) => content) || conditionOf(clause));
  return telling.map((clause, at) => {
    const beside = [telling[at - 1], telling[at + 1]].filter((other) => other?.[0]?.sentence === clause[0]?.sentence);
    return {
      speaker,
      contents: new Set(clause.flatMap(({ content }) => content ?? [])),
      words: new Set(clause.map(({ lower }) => lower)),
      denied: clause.some(isNegator),
      hedged: clause.some(({ text, lower }, place) => text !== "May" && isHedge(lower, clause[place - 1]?.lower)),
      condition: [clause, ...beside].map(conditionOf).find(Boolean),
    };
  });
}

/** "When" tells a time more often than it sets a condition. */
function conditionOf([opener]: readonly Token[] = []): string | undefined {
  return opener && !opener.lower.startsWith("when") ? CONDITIONS.get(opener.lower) : undefined;
}

function isHedge(word: string, before: string | undefined): boolean {
  return HEDGES.has(word) || (before === "i" && HEDGING_VERBS.has(word));
}

/**
 * The statements of the original that the output tells otherwise: with a denial gone or added, or without their hedge or
 * condition. One that is left out altogether misleads nobody, and is not among them.
 */
export function distorted(original: readonly Statement[], output: readonly Statement[]): Set<Statement> {
  const holders = new Map<string, Statement[]>();
  for (const statement of original) {
    for (const word of statement.contents) holders.get(word)?.push(statement) ?? holders.set(word, [statement]);
  }
  const found = new Set<Statement>();
  for (const told of output) {
    const sources = sourcesOf(told, new Set([...told.contents].flatMap((word) => holders.get(word) ?? [])));
    const [first] = sources;
    if (first && !sources.some((source) => agrees(source, told))) found.add(first);
  }
  return found;
}

/** What a clause retells: the statements that are most like it. One word out of several states nothing. */
function sourcesOf(told: Statement, candidates: Iterable<Statement>): Statement[] {
  const ranked = [...candidates]
    .map((source) => ({
      source,
      contents: shared(source.contents, told.contents),
      speaker: Number(source.speaker === told.speaker),
      words: shared(source.words, told.words),
    }))
    .filter(({ source, contents }) => contents > 1 || (source.contents.size === 1 && told.contents.size === 1));
  type Likeness = (typeof ranked)[number];
  const compare = (a: Likeness, b: Likeness): number =>
    b.contents - a.contents || b.speaker - a.speaker || b.words - a.words;
  const [best] = ranked.sort(compare);
  return ranked.filter((each) => best && compare(best, each) === 0).map(({ source }) => source);
}

function shared(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  return [...a].filter((word) => b.has(word)).length;
}

function agrees(source: Statement, told: Statement): boolean {
  return (
    source.denied === told.denied &&
    (told.hedged || !source.hedged) &&
    (source.condition ?? told.condition) === told.condition
  );
}
