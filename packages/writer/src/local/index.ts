export { readWeights, SHIPPED_WEIGHTS } from "./weights.js";
export { LocalWriter } from "./writer.js";
