export * from "./read.js";
export { certificateRow, summaryRow } from "./rows.js";
