// What the command and the console both call things. It takes no schema, so a browser can have it.
import type { LifeStep } from "./operations/audit.js";

export const LIFE_STEPS: Readonly<Record<LifeStep["what"], string>> = {
  support: "rests on",
  based_on: "based on",
  recorded: "recorded",
  version: "other version",
  served: "served by",
  required: "required by",
  cited: "cited by",
  valid: "made valid by",
  pending: "made pending by",
  superseded: "superseded by",
  withdrawn: "withdrawn by",
  erased: "erased by",
};
