import { AUDIT_OPERATIONS } from "./audit.js";
import { COMPRESSION_OPERATIONS } from "./compression.js";
import { ERASURE_OPERATIONS } from "./erasure.js";
import { INTEGRITY_OPERATIONS } from "./integrity.js";
import type { MethodsOf } from "./operation.js";
import { PROJECTION_OPERATIONS } from "./projections.js";
import { RECALL_OPERATIONS } from "./recall.js";
import { READ_OPERATIONS } from "./rows.js";
import { TETHER_OPERATIONS } from "./tethers.js";
import { WRITER_OPERATIONS } from "./writer.js";
import { WRITE_OPERATIONS } from "./writes.js";

export * from "./audit.js";
export * from "./book.js";
export * from "./compression.js";
export * from "./erasure.js";
export * from "./feeds.js";
export * from "./integrity.js";
export * from "./many-spaces.js";
export * from "./options.js";
export * from "./projections.js";
export * from "./recall.js";
export * from "./rows.js";
export * from "./tenants.js";
export * from "./tethers.js";
export * from "./writer.js";
export * from "./writes.js";

export const SPACE_PATH = "/v1/spaces/{space}";

type SpaceOperations = typeof WRITE_OPERATIONS &
  typeof RECALL_OPERATIONS &
  typeof READ_OPERATIONS &
  typeof PROJECTION_OPERATIONS &
  typeof WRITER_OPERATIONS &
  typeof TETHER_OPERATIONS &
  typeof COMPRESSION_OPERATIONS &
  typeof AUDIT_OPERATIONS &
  typeof INTEGRITY_OPERATIONS &
  typeof ERASURE_OPERATIONS;

export const SPACE_OPERATIONS: SpaceOperations = {
  ...WRITE_OPERATIONS,
  ...RECALL_OPERATIONS,
  ...READ_OPERATIONS,
  ...PROJECTION_OPERATIONS,
  ...WRITER_OPERATIONS,
  ...TETHER_OPERATIONS,
  ...COMPRESSION_OPERATIONS,
  ...AUDIT_OPERATIONS,
  ...INTEGRITY_OPERATIONS,
  ...ERASURE_OPERATIONS,
};

export type SpaceMethods = MethodsOf<SpaceOperations>;
