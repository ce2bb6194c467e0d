export { MinutebookError } from "@minutebook/core";
export type * from "@minutebook/core/public";
export { connect, type RemoteBook } from "./book.js";
export type { RemoteSpace } from "./space.js";
export type { ConnectOptions } from "./transport.js";
