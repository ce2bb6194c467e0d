import { AUDIT_OPERATIONS } from "./audit.js";
import { COMPRESSION_OPERATIONS } from "./compression.js";
import type { MethodsOf } from "./operation.js";
import { READ_OPERATIONS } from "./reads.js";
import { TETHER_OPERATIONS } from "./tethers.js";
import { WRITE_OPERATIONS } from "./writes.js";

export const SPACE_PATH = "/v1/spaces/{space}";

export const SPACE_OPERATIONS: SpaceOperations = {
  ...WRITE_OPERATIONS,
  ...READ_OPERATIONS,
  ...TETHER_OPERATIONS,
  ...COMPRESSION_OPERATIONS,
  ...AUDIT_OPERATIONS,
};

type SpaceOperations = typeof WRITE_OPERATIONS &
  typeof READ_OPERATIONS &
  typeof TETHER_OPERATIONS &
  typeof COMPRESSION_OPERATIONS &
  typeof AUDIT_OPERATIONS;

export type SpaceMethods = MethodsOf<SpaceOperations>;
