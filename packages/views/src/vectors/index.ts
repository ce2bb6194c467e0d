export type { Similarities } from "./similarities.js";
export { type PassageVector, type VectorProgress, Vectors } from "./vectors.js";
