// All that a thread needs to write the views. It loads in a third less time than the whole package.
export { exitGuard, heedExit, isSharedSafely } from "@minutebook/store";
export { type Built, type FoldInput, fingerprintOf } from "./runtime/input.js";
export { type Bookmark, Views } from "./runtime/views.js";
