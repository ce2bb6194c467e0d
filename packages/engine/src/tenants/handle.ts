import type { Grant, SpacesOptions } from "@minutebook/core";
import type { BookServices, Caller, FullHandle } from "../handle.js";

export type Services = BookServices<
  "replica" | "embedding" | "eraser" | "settings" | "storage" | "sweeper" | "erasureJobs" | "tasks"
> & {
  handle(space: string, caller: Caller): FullHandle;
};

/** Many spaces, as one caller may use them. */
export interface BookHandle {
  readonly grant: Grant;
  readonly services: Services;
  spaces(options: SpacesOptions): Promise<string[]>;
  /** Throws unless the grant opens the space. */
  handle(space: string): FullHandle;
  /** `handle`, for what counts against the space's rate. */
  served(space: string): FullHandle;
}
