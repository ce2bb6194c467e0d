export { recallAcross, type Source } from "./across.js";
export type { Adviser, PlanAdvice, PlanBrief } from "./advice.js";
export { brief } from "./brief.js";
export { Lines } from "./compose/lines.js";
export { findCited, isMark, markFor } from "./compose/marks.js";
export { costOf } from "./compose/page.js";
export { countTokens } from "./compose/tokens.js";
export type { Meaning } from "./inquiry.js";
export { type Options, recall, type SearchByMeaning } from "./recall.js";
