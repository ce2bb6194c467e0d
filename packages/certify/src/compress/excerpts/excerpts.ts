/*
 *   @2026-03-01                                                        the day of the lines below
 *   [12] Ana: Um, well, hi all! Bo owes $40 by Friday. Sounds great.   a message, as it comes in
 *   - [12] Ana: Bo owes $40 by Friday.                                 its excerpt, as it goes out
 *
 * An excerpt is read back as it stands, never cut again. So `C(C(x)) = C(x)`, and new text only adds lines.
 */
import type { Compressor } from "../compressor.js";
import { type Message, messagesOf, type Unit } from "./units.js";

const DAY = /^@\d{4}-\d\d-\d\d$/;
/** Added to each cost, or the shortest remarks would always seem the densest. */
const OVERHEAD_CHARS = 40;

/** Every sentence with a hard fact, then those that say the most, up to `share` of the size. */
export function excerpts(name: string, share: number): Compressor {
  return { name, version: "3", cites: true, compress: (text) => excerptOf(text, share) };
}

export function excerptOf(text: string, share: number): string {
  const lines = text.split("\n").filter((line) => line.trim() !== "");
  const isFresh = (line: string): boolean => !DAY.test(line) && !/^- (?:\[\d+\] )?[^:]+: /.test(line);
  const fresh = lines.filter(isFresh);
  const messages = messagesOf(fresh);
  const size = fresh.reduce((sum, line) => sum + line.replace(/^\[\d+\] /, "").length + 1, 0);
  const kept = choose(messages, size * share);

  const output: string[] = [];
  for (const line of lines) {
    const shown = isFresh(line) ? lineOf(messages.shift() as Message, kept) : line;
    if (DAY.test(line) && DAY.test(output.at(-1) ?? "")) output.pop();
    if (shown !== undefined) output.push(shown);
  }
  if (output.length > 1 && DAY.test(output.at(-1) ?? "")) output.pop();
  return output.join("\n");
}

function lineOf({ label, units }: Message, kept: ReadonlySet<Unit>): string | undefined {
  let text = "";
  for (const [at, unit] of units.entries()) {
    if (!kept.has(unit)) continue;
    const follows = kept.has(units[at - 1] as Unit) || unit.gap.includes("\\");
    const gap = /[.!?。]\W?$/.test(text) ? " " : " … ";
    text += text === "" ? unit.text : (follows ? unit.gap : gap) + unit.text;
  }
  return text === "" ? undefined : `- ${label}${text}`;
}

function choose(messages: readonly Message[], budget: number): Set<Unit> {
  const units = messages.flatMap((message) => message.units);
  const kept = new Set<Unit>();
  const [terms, names, labelled] = [new Set<string>(), new Set<string>(), new Set<Message>()];
  const speaking = new Set<string>();
  let room = budget;

  const bundleOf = (unit: Unit): Unit[] => {
    const bundle = new Set([unit]);
    for (const { needs } of bundle) for (const need of needs) if (!kept.has(need)) bundle.add(need);
    return [...bundle];
  };
  const costOf = (bundle: readonly Unit[]): number =>
    bundle.reduce((sum, { text }) => sum + text.length + 1, 0) +
    [...new Set(bundle.map(({ message }) => message))].reduce(
      (sum, message) => sum + (labelled.has(message) ? 0 : message.label.length + 2),
      0,
    );
  const keep = (bundle: readonly Unit[]): void => {
    room -= costOf(bundle);
    for (const unit of bundle) {
      kept.add(unit);
      labelled.add(unit.message);
      for (const word of unit.message.speaker.split(" ")) speaking.add(word);
      for (const term of unit.terms) terms.add(term);
      for (const name of unit.names) names.add(name);
    }
  };
  /** The bundle that gives the most for its size, of those that `qualify`. */
  const best = (qualifies: (unit: Unit, cost: number) => boolean): Unit[] | undefined => {
    let found: { bundle?: Unit[]; density: number } = { density: -1 };
    for (const unit of units) {
      if (kept.has(unit)) continue;
      const bundle = bundleOf(unit);
      const cost = costOf(bundle);
      const density = bundle.reduce((sum, each) => sum + worthOf(each, terms), 0) / (cost + OVERHEAD_CHARS);
      if (density > found.density && qualifies(unit, cost)) found = { bundle, density };
    }
    return found.bundle;
  };

  for (const [at, unit] of units.entries()) {
    if (unit.isVital && !kept.has(unit) && !isRepeat(unit, units.slice(0, at))) keep(bundleOf(unit));
  }
  const hasNewName = (unit: Unit): boolean =>
    unit.names.some((name) => !names.has(name) && !speaking.has(name.toLowerCase()));
  for (let bundle = best(hasNewName); bundle; bundle = best(hasNewName)) keep(bundle);
  const fits = (unit: Unit, cost: number): boolean =>
    kept.size === 0 || (cost <= room && unit.terms.some((term) => !terms.has(term)));
  for (let bundle = best(fits); bundle; bundle = best(fits)) keep(bundle);
  return kept;
}

/** The same speaker's same words, with nothing between them that may have changed the matter. */
function isRepeat({ text, terms, message }: Unit, earlier: readonly Unit[]): boolean {
  const last = earlier.findLast((each) => each.terms.some((term) => terms.includes(term)));
  return last?.text === text && last.message.speaker === message.speaker;
}

/** Its words of meaning, at half their worth once they have been kept. */
function worthOf({ terms, weight }: Unit, known: ReadonlySet<string>): number {
  return weight * terms.reduce((sum, term) => sum + (known.has(term) ? 0.5 : 1), 0);
}
