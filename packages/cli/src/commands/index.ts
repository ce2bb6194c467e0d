import type { Command } from "../command.js";
import { BUNDLES } from "./bundles.js";
import { CLUSTER } from "./cluster.js";
import { COMPRESSION } from "./compression.js";
import { CORRECTIONS } from "./corrections.js";
import { erase } from "./erase.js";
import { evaluation } from "./eval.js";
import { HISTORY } from "./history.js";
import { IMPORTS } from "./imports.js";
import { keys } from "./keys.js";
import { MAINTENANCE } from "./maintenance.js";
import { PROOFS } from "./proofs.js";
import { READS } from "./reads.js";
import { RECALL } from "./recall.js";
import { SERVING } from "./serving.js";
import { TENANTS } from "./tenants.js";
import { VERDICTS } from "./verdicts.js";
import { writer } from "./writer.js";

/** Under the headings of `--help`. A command loads the engine, and anything else heavy, only when it runs. */
export const COMMANDS: Readonly<Record<string, Record<string, Command>>> = {
  "Store:": IMPORTS,
  "Read:": { ...RECALL, ...READS },
  "Correct:": CORRECTIONS,
  "Verdicts:": VERDICTS,
  "Audit:": { ...HISTORY, ...PROOFS, ...BUNDLES, erase },
  "Measure:": { eval: evaluation, writer },
  "Serve:": { ...SERVING, keys },
  "Tenants:": TENANTS,
  "Compress:": COMPRESSION,
  "Maintain:": MAINTENANCE,
  "Cluster:": CLUSTER,
};
