export type { Similarities } from "./similarities.js";
export { type PassageVector, type Shelf, type VectorProgress, Vectors } from "./vectors.js";
