export { isReadable } from "./damage.js";
export { exitGuard, heedExit } from "./exit.js";
export { type Row, type Snapshot, StoreFile, syncFolder } from "./file.js";
export type { Key, KeyPart } from "./keys.js";
export { isSharedSafely } from "./locks.js";
export { labelOf, Store } from "./store.js";
