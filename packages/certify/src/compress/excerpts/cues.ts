// The compressor's own word lists. They overshoot on purpose: a needless sentence costs tokens, and a missed one a fact.

const anyOf = (words: string): RegExp => new RegExp(`^(?:${words.trim().split(/\s+/).join("|")})$`);
/** An underscore stands for a space. */
const phrase = (words: string): RegExp =>
  new RegExp(`\\b(?:${words.trim().split(/\s+/).join("|").replaceAll("_", " ").replaceAll("'", "['’`]")})\\b`, "i");

export const VALUE =
  phrase(`\\d\\w* zero two three four five six seven eight nine ten eleven twelve \\w+teen(?:th)? dozen hundred thousand \\w+illion
  (?:twen|thir|for|fif|six|seven|eigh|nine)ty noon midnight tomorrow tonight ago o'clock
  one[-_](?:sec|min|hour|day|week|month|year|euro|dollar|pound|cent|buck|degree|bit|inch|foot|mile|person|child|per|point|and_a|kilo|met|lit|gram|[mg]eg|gig)\\w*
  (?:mon|tues|wednes|thurs|fri|satur|sun|to|yester)days? (?:next|last|this|in_an?)_(?:day|week|weekend|month|year|night)
  january february april june july august september october november december`);

export const NEGATION =
  phrase(`no not never none nor neither nobody nothing nowhere hardly barely without cannot \\w*n't
  (?:do|does|did|ca|wo|is|are|was|were|has|have|had|could|should|would)nt
  (?:refus|den[yi]|declin|reject|pretend)\\w* unable impossible false untrue almost nearly`);
export const HEDGE = phrase(`maybe perhaps might may could seem\\w* (?:un)?likely
  (?:probab|possib|presumab|apparent|supposed|reported|alleged|hopeful)ly
  i_(?:think|guess|suppose|believe|doubt|suspect|assume|reckon|hope|expect|wonder|wish)`);
export const PROVISO =
  phrase(`if unless whenever until till except provided providing assuming suppose imagine depending in_case in_the_event
  (?:as|so)_long_as subject_to on_condition (?<!\\S.*)(?:should|were|had)(?=_(?:the|an?|i|you|he|she|it|we|they|any\\w*)_)`);
export const DEPENDENT = /(?:^|, )(?:when|as|since|although|though|while|once|because) |\b(?:after|before) /i;
/** The "then" of "if … then" orders nothing, nor does a word of order with nothing after it. */
export const SEQUENCE =
  /(?:(?<!\b(?:if|when)\b.*)\bthen|\band then|^then|\b(?:after|before|afterwards|followed by|finally|lastly|secondly|thirdly))\b,? \W*\w|\b(?:second|third|next), /i;
export const DECISION = phrase(
  `decided decision agreed settled approved rejected promised? (?:go|going)_(?:with|for) stick_(?:with|to)`,
);
export const COMMITMENT =
  phrase(`(?:i|we)(?:'ll|_will|_shall) you(?:'ll|_will)_be (?:we|you)(?:'re|_are)_(?:\\w+_)?(?:gon_?na|going_to) let's(?!_say|_see)
  (?<!what_|that_|how_)we_(?:should|want|wanna) (?:has|needs|got)_to_(?:be|have) like_you_to (?:will|to|gonna)_(?:be_)?work(?:ing)?_on`);
export const CHANGE =
  phrase(`moved changed change_(?:of|my|our) switched pushed bumped raised lowered rescheduled postponed
  cancell?ed called_off no[-_]longer any_?more instead(?!_of) quit gave_up stopped correction scratch_that`);

export const YES =
  /^(?:\W*(?:oh|well|ah|so|and|but|okay|ok)\b)*\W*(?:yes|yeah|yep|yup|sure|correct|definitely|absolutely|of course)\b/i;
export const ACCEPTS =
  /^(?:\W*\w+[,.])?\W*(?:agreed|i agree|deal|will do|sounds good|go ahead|let['’]s do (?:it|that))\b/i;
export const CORRECTS =
  /^(?:\W*(?:oh|er+|wait|sorry|oops)\b)*\W*(?:actually,|correction)|\bi meant\b|^\*+\w+$|^s\/.+\//i;
export const POINTS_BACK = /^\W*(?:(?:oh|well|wait|sorry|actually|but|and|so) )*(?:its?|thats?|this|not|never)\b/i;
/** It has a "no" or a "not", and denies nothing. */
export const SHRUG = phrase(
  `(?:\\w+n't|not|dont)_(?:\\w+_)?(?:know|sure|mind|worry|wait|understand) no_(?:idea|clue|prob\\w*|worries)`,
);
export const NO =
  /^\s*(?:👎|❌)|^(?:\W*(?:oh|well|wait|sorry|actually|yeah|ok|okay|but|and|so|like|i mean)\b)*\W*(?:no(?! (?!(?:no|im?|its?|you|we|he|she|they|thats?)\b)\w)|nope|nah|wrong|correction|scratch that|never ?mind|nvm|not (?:true|really|yet)|that['’]s (?:wrong|not))\b/i;
/** It cannot be understood without the sentence before it. */
export const GOES_ON =
  /^\W*(?:(?:and|so|but),? )?(?:he|she|they|(?:\w+ ){0,2}then|after that|afterwards|finally|lastly|(?:second|third|next)(?:ly|(?=,))|otherwise|because|which)\b/i;
/** "Just kidding." and "But not on Fridays." take back the sentence before them. */
export const TAKES_BACK = /^\W*(?:except|unless|(?:but )?(?:only if|not)|(?:just )?(?:kidding|joking)|jk)\b/i;

/** "If legal signs off.", with nothing in its sentence to govern. */
export const CONDITION_ALONE =
  /^\W*(?:(?:and|but|well|only|that|it|all),? )*(?:if|unless|assuming|provid(?:ed|ing) |[as][so] long as|subject to|pending|depend(?:s|ing))\b[^,]*$/i;
export const CONTRAST =
  /^\W*(?:(?:oh|well|ah|hm+|ok|okay|sorry),? )*(?:but|although|though|however|at least|actually|or so|wait)\b/i;
export const PRAISE = phrase(`great awesome amazing cool nice glad thanks? wow fun lovely beautiful wonderful inspiring
  (?:was|is|(?<=\\w['’])s|been|looks?|sounds?|feels?|felt)_(?:so|such|super|really)`);
export const PRONOUN = phrase("it its that thats this those he she they him them");
/** "They do." */
export const ELLIPSIS =
  /\b(?:i|you|he|she|it|we|they) (?:do|does|did|am|is|are|was|were|can|will|has|have)(?: too| though)?\W*$/i;
/** What follows "The scammer sent me this." or "Suppose we lose." is not its speaker's own claim. */
export const FRAME =
  /\b(?:(?:sent|wrote|said|says|posted|got|received|forwarded)(?: \w+)? (?:this|these)|the following|as follows)\W*$|^\W*(?:here(?:['’]s| is) what|suppose|imagine|what if|hypothetically|(?:let['’]s )?say (?:we|i|you)|i dream[te])|\bhad an? (?:\w+ )?(?:dream|nightmare)\b/i;

export const DISBELIEF = phrase(
  "myth lies? lying liar nonsense rubbish fake hoax rumou?rs? gossip incorrect wrong disagree\\w* false untrue mistaken? kidding joking joke",
);
/** Words that say little by themselves. */
export const LIGHT =
  anyOf(`. a an the and but or so because cause cuz of to in on at by for with from as into about out up down off over than
  that this these those there here it its i you he she we they me him her us them my your our their his u ur ya y'know im ive
  be is are am was were been being have has had having do does did done doing can could will would shall should may
  might must gonna gon na wanna gotta go goes going get gets got what which who where why how while when if then just also
  very really quite like well yeah yes yep yup okay ok oh ah mm right alright sure now still even only too again actually
  basically maybe probably perhaps know mean think guess say said see want need let kind sort some any all each other
  another one ones thing things something anything everything stuff more most much many lot lots bit little way no not
  never nope nah \\w+n't dont ever always such both though else make makes made making keep look looks sound sounds feel
  feels take come give tell try time`);

/** Greetings, thanks, praise and cheer. */
export const CHATTER =
  anyOf(`hi hey hello bye goodbye thanks? thx ty please pls sorry welcome np wow whoa yay ooh oops aw+ ugh u+[hm]+ m+ jeez gosh god omg
  lol lmao rofl (?:ha|he)+h? hm+ huh cheers congrats congratulations luck glad happy hear hope agree appreciate proud
  good great nice cool fine awesome amazing wonderful fantastic incredible lovely beautiful gorgeous perfect excellent
  brilliant interesting exciting excited inspiring special important absolutely definitely totally exactly indeed certainly
  super truly true anyways? honestly obviously seriously best regards sincerely man dude guys?`);

/** Words that open sentences and are nobody's name. */
export const OPENER =
  anyOf(`\\w+(?:ly|ing) according although anyone everybody everyone however nobody nothing otherwise
  people somebody someone sometimes whatever listen wait first second next last plus`);
