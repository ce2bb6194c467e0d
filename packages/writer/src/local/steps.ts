export { compare, link } from "./link.js";
export { WriterModels } from "./models.js";
export { passagesOf } from "./passages.js";
export { statementsOf } from "./select.js";
