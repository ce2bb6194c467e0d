// The fact list's own word lists. They overshoot on purpose: a needless word costs a token, and a missed one a fact.

const anyOf = (words: string): RegExp => new RegExp(`^(?:${words.trim().split(/\s+/).join("|")})$`);

export const NOISE = anyOf("u+[hm]+ e+r+m* h+m+ a+h+ e+h+ huh mm-hmm uh-huh \\{[a-z]+\\}");

export const NUMERAL = anyOf(`zero two three four five six seven eight nine ten eleven twelve
  (?:thir|four|fif|six|seven|eigh|nine)teen (?:twen|thir|for|fif|six|seven|eigh|nine)ty hundred thousand [mbtr]+illion dozen half`);

/** What makes the "one" before it a number. */
export const MEASURE =
  anyOf(`(?:second|sec|min|minute|hour|day|week|month|year|euro|dollar|pound|cent|buck|degree|bit|inch|foot|mile|gig|meg|watt|volt|ounce|person|child|(?:tea|table)spoon)s?
  (?:kilo|milli|centi|mega|giga|micro).* .*(?:met(?:er|re)|lit(?:er|re)|gram|byte|hertz)s? per(?:cent)? point o'clock [kmcg][gmlb] db`);

export const CALENDAR = anyOf(`(?:mon|tues|wednes|thurs|fri|satur|sun|to|yester)days? tomorrow tonight noon midnight ago
  january february april june july august sept september october november december o'clock`);
export const CAPITAL_MONTH = /^(?:May|March|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\b/;
export const PERIOD = anyOf("days? weeks? weekend months? years? night");
export const POINTER = anyOf("next last this in");

export const NEGATION = anyOf(`no not never none nor neither nobody nothing nowhere hardly barely without cannot .*n't
  (?:do|does|did|ca|wo|is|are|was|were|has|have|had|could|should|would)nt`);
export const HEDGE = anyOf(`maybe perhaps might may could seem(?:s|ed|ingly)? (?:un)?likely
  (?:probab|possib|presumab|apparent|supposed|reported|alleged|hopeful)ly`);
export const OPINION = anyOf("think guess suppose believe doubt suspect assume reckon hope expect wonder");
export const PROVISO = anyOf("if unless when whenever until till except provided providing assuming");
export const SEQUENCE = anyOf("then after before afterwards followed finally lastly secondly thirdly");
export const ORDINAL_OPENER = anyOf("next second third");
export const CONJUNCTION = anyOf("and but so because");

/** Words that say little by themselves. A phrase is measured by its other words, and never ends in one of these. */
export const LIGHT =
  anyOf(`. a an the and but or so because cause cuz of to in on at by for with from as into about out up down off
  over than that this these those there here it its i you he she we they me him her us them my your our their his
  be is are am was were been being have has had having do does did done doing can could will would shall should may
  might must gonna wanna gotta go goes going get gets got what which who where why how while just also very really quite
  like well yeah yes yep okay ok oh mm right alright sure now still even only too again actually basically maybe probably
  perhaps know mean think guess say said see want need let kind sort some any all each other another one ones thing things
  something stuff more much many lot bit little way first next per since else`);

/** Words that open sentences and are nobody's name. */
export const OPENER = anyOf(`absolutely according additionally again ah although anyway anyone anything apparently
  are assume aye both certainly clearly come coming consider cool correct currently definitely despite during either every
  everybody everyone everything exactly excellent excuse fine first firstly frankly further furthermore generally give given
  good got great hang hello hey hi hold honestly hopefully however imagine indeed instead interesting keep last later less
  look looking looks lots make making many meanwhile moreover most move moving nah nice nope normally obviously often once
  oops ooh others otherwise people perfect personally please possibly presumably pretty put rather recently remember same
  second seems several similarly simply since somebody someone sometimes sorry sounds such suppose take talk tell thank
  thanks therefore though through true try two typically under unfortunately use using usually wait welcome whatever
  whereas whether whoa within wonderful wow yay yet yup kay lol omg haha love happy glad hope`);
