// The scorer's own word lists. No compressor may import them: a word that both overlook would never count as lost.

import { stem } from "porter2";

export const wordSet = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

export const HESITATIONS = wordSet("um uh uhm umm er erm hmm mm mmm ah eh huh");

export const NEGATORS = wordSet(`not no never cannot without neither nor none nobody nothing nowhere hardly
  dont doesnt didnt cant wont isnt arent wasnt werent hasnt havent couldnt shouldnt wouldnt`);

const stemSet = (words: string): ReadonlySet<string> => new Set([...wordSet(words)].map(stem));

/** They deny without a "not". */
export const DENYING = stemSet("refuse deny decline reject unable impossible false untrue almost nearly pretend");
/** They call what was said untrue. */
export const DISPUTING = stemSet("false untrue wrong incorrect mistaken myth lie lying liar nonsense rubbish disagree");
/** They only say that someone spoke. */
export const REPORTING = stemSet("tell told ask mention note report add explain gave reply answer state wonder");
/** A clause that has none of these goes on with the one before it. */
export const SUBJECTS = wordSet(`i you he she it we they that there am is are was were has have had do does did will
  would can could should but so because cause cuz just only then`);

export const GREETINGS = wordSet("hi hey hello thanks thank you thx bye wow oh congrats sorry");

export const HEDGES = wordSet(`maybe perhaps probably possibly might may could likely unlikely apparently presumably
  supposedly reportedly allegedly hopefully seem seems seemed`);
/** They hedge after "I". */
export const HEDGING_VERBS = wordSet("think guess suppose believe doubt suspect assume reckon hope");

/** Words that open a condition, each with its sense. */
export const CONDITIONS: ReadonlyMap<string, string> = new Map([
  ...["if", "when", "whenever", "provided", "assuming"].map((word) => [word, "if"] as const),
  ...["unless", "except"].map((word) => [word, "unless"] as const),
  ...["until", "till"].map((word) => [word, "until"] as const),
]);

export const JOINERS = wordSet("and but so because cause cuz which while whereas although though then");

export const FUNCTION_WORDS = wordSet(`
  a an the this that these those there here it its i me my mine we us our ours you your yours he him his she her they
  them their one ones someone something anything everything thing things stuff is am are was were be been being do does
  did done doing have has had having will would shall should can could may might must gonna gon na wanna gotta ya going go goes
  get gets got of in on at to from by for with about into onto over under up down out off through as than like per or
  also too very really just quite only even still again now well yeah yes yep okay ok oh right sure mm kay alright
  actually basically definitely maybe perhaps probably kind sort mean know think guess say said see what who whom whose where why
  how all any some each every both other another such more most less least much many bit lot lots little first next after
  before afterwards finally lastly followed let want need please whether either way god gosh im ive
  iirc afaik imo imho tbh fyi btw fwiw lol omg`);

export const ABBREVIATIONS = wordSet("mr mrs ms dr prof hon st vs etc e.g i.e approx");

const units = (table: string): [string, string][] =>
  table.split(",").flatMap((row) => {
    const words = row.trim().split(/\s+/);
    return words.flatMap((word): [string, string][] => [
      [word, words[0] as string],
      [`${word}s`, words[0] as string],
    ]);
  });

/** Each spelling of a unit, with the first as its one name. */
export const UNITS: ReadonlyMap<string, string> = new Map(
  units(`$ dollar usd buck, € euro eur, £ pound quid gbp, ¥ yen, ₹ rupee, cent, % percent, ° degree,
  ms millisecond, second sec, minute min, hour hr h, day, week wk, month, year yr, mm millimetre millimeter,
  cm centimetre centimeter, m metre meter, km kilometre kilometer, inch inches, foot feet ft, mile, mg milligram,
  mcg microgram, g gram, kg kilo kilogram, lb, oz ounce, ml millilitre milliliter, l litre liter, tsp teaspoon,
  tbsp tablespoon, bit, byte, kb kilobyte, mb megabyte meg, gb gigabyte gig, tb terabyte, hz hertz, khz kilohertz,
  mhz megahertz, ghz, db decibel, volt, watt, kw, kwh, mph, people person, children child`),
);
