export { identifierTermsOf } from "./identifiers.js";
export { type Passage, passagesOf } from "./passages.js";
export { fold as foldText } from "./scripts.js";
export { ANALYSER_VERSION, termsOf } from "./terms.js";
