// The types that users import, from the library and the client alike: those of every operation, and these.
export type { ApiKey, KeyInput, Reach, Role, RotateOptions } from "./access.js";
export type { ErrorCode } from "./errors.js";
export type { FactType } from "./events/compression.js";
export type { Attachment, MessageInput, MessageKind } from "./events/messages.js";
export type { Layer, Progress, RecordInput, RecordKind } from "./events/records.js";
export type { EventRef, Premise, Ref, Target } from "./events/refs.js";
export type { EventInput, StoredEvent } from "./events/types.js";
export type { InvalidationInput, Reason, VerdictInput } from "./events/verdicts.js";
export type { Checkpoint } from "./merkle/checkpoint.js";
export type { Proof } from "./merkle/proof.js";
export type * from "./operations/index.js";
