/*
 * "That is false" and "Yes" say nothing by themselves, and everything about what they respond to. In a busy channel that
 * need not be the line before, so each is tied to every line that a reader could take it for.
 */
import type { Line } from "./lines.js";
import { type Statement, sharedKeys } from "./statements.js";

export interface Reply {
  statement: Statement;
  /** What it denies, corrects, answers or accepts. None for a denial of something in an earlier memory. */
  targets: Statement[];
}

export function repliesIn(statements: readonly Statement[], isProposal: (each: Statement) => boolean): Reply[] {
  return statements.flatMap((statement, at): Reply[] => {
    const { stance, line, denials, keys } = statement;
    // "Bo: I am not using sudo" has no stance of its own, and denies what Bo said of sudo.
    if (!stance && (denials === 0 || keys.length > 2 || statement.asked || line.addressee === undefined)) return [];
    const earlier = statements.slice(0, at).filter(({ isBare }) => !isBare);
    const last = earlier.at(-1);
    // Further into a message, only "Just kidding" and the like respond to anything.
    if (last?.line === line) return stance === "dispute" && !last.asked ? [{ statement, targets: [last] }] : [];

    const isMeant = (each: Statement): boolean => {
      if (!stance) return sharedKeys(each.keys, keys) > 0;
      if (stance === "dispute") return !each.asked;
      // A "yeah" that comes late only shows that someone is listening.
      const isTied = [line.addressee, line.replyTo, each.line.addressee].some((tie) => tie !== undefined);
      if (!isTied && line.number - each.line.number > (stance === "no" ? 4 : 1)) return false;
      return stance === "no" || each.asked || (stance === "agreed" && isProposal(each));
    };
    const heard = stance === "dispute" ? earlier.filter(isMeant) : earlier;
    const lines = linesBehind(line, [...new Set(heard.map((each) => each.line))]);
    const targets = lines.flatMap((behind) => {
      const said = heard.filter((each) => each.line === behind && isMeant(each));
      // One's own line can be taken back, but not answered.
      if (behind.speaker === line.speaker) return stance === "dispute" ? said.slice(-1) : [];
      const question = said.findLast(({ asked }) => asked);
      return question ? [question] : said;
    });
    const isDenial = stance === "no" || stance === "dispute";
    return targets.length > 0 || (isDenial && lines.length === 0) ? [{ statement, targets }] : [];
  });
}

function linesBehind({ speaker, addressee, replyTo }: Line, earlier: readonly Line[]): Line[] {
  const last = (test: (line: Line) => boolean): Line[] => earlier.filter(test).slice(-1);
  // In a thread, every reply names the first message.
  if (replyTo !== undefined)
    return [...last((each) => each.source === replyTo), ...last((each) => each.replyTo === replyTo)];
  const isOpen = (each: Line): boolean => each.speaker !== speaker && (each.addressee ?? speaker) === speaker;
  if (addressee !== undefined) {
    // People often take two lines to ask one thing.
    const theirs = earlier.filter((each) => each.speaker === addressee && isOpen(each)).slice(-2);
    return theirs.filter(({ number }) => number + 1 >= (theirs.at(-1)?.number ?? 0));
  }
  const spoke = last((each) => each.speaker === speaker)[0]?.number ?? -1;
  const wordsOf = ({ text }: Line): string[] => text.toLowerCase().split(/[\s,.:!?]+/);
  const names = (each: Line): boolean => each.addressee === speaker || wordsOf(each).includes(speaker ?? "");
  const own = earlier.slice(-1).filter((each) => each.speaker === speaker);
  return [...new Set([...last((each) => each.number > spoke && names(each)), ...last(isOpen), ...own])];
}

/** How many replies were parted from their cause: a lone "No" without its question, or a denial of an earlier memory left out. */
export function partedIn(replies: readonly Reply[], retold: readonly Statement[][]): number {
  const told = retold.flat();
  const isSaid = ({ line }: Statement): boolean => told.some((each) => each.line === line && !each.isBare);
  const strays = replies
    .filter(({ targets }) => targets.some(({ asked }) => asked) && !targets.some(isSaid))
    .flatMap(({ statement }) => (statement.text.includes(" ") || isSaid(statement) ? [] : [statement]));
  const misplaced = retold.filter((sources) => sources.length > 0 && sources.every((each) => strays.includes(each)));
  const missing = replies.filter(({ statement, targets }) => targets.length === 0 && !told.includes(statement));
  return misplaced.length + missing.length;
}
