export { actionSchema, REPLY_LIMITS, type RepeatAction, type ValidAction } from "./actions.js";
export { WITHDRAWING_CONFIDENCE } from "./authority.js";
export type * from "./contract.js";
export * from "./llm/index.js";
export * from "./local/index.js";
export * from "./reward/index.js";
export { rulesWriter } from "./rules/index.js";
export * from "./validator.js";
