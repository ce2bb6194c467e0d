import type { Command } from "commander";
import { answerCommand } from "./answer.js";
import { appendCommand } from "./append.js";
import { certificatesCommand } from "./certificates.js";
import { certifyCommand } from "./certify.js";
import { consolidateCommand } from "./consolidate.js";
import { contextCommand } from "./context.js";
import { copyCommand } from "./copy.js";
import { confirmCommand, correctCommand, linkCommand, removeCommand } from "./corrections.js";
import { deriveCommand } from "./derive.js";
import { doctorCommand } from "./doctor.js";
import { eraseCommand } from "./erase.js";
import { evalCommand } from "./eval.js";
import { exportCommand } from "./export.js";
import { diffCommand, lifeCommand, marksCommand, receiptsCommand } from "./history.js";
import { importCommand } from "./import.js";
import { invalidateCommand, reinstateCommand } from "./invalidate.js";
import { keysCommand } from "./keys.js";
import { digestCommand, healthCommand, rebuildCommand, retryCommand } from "./maintain.js";
import { mcpCommand } from "./mcp.js";
import { importAdvisoriesCommand, importLockfileCommand } from "./premises.js";
import { projectCommand } from "./project.js";
import { checkpointCommand, proveCommand } from "./proofs.js";
import { quotasCommand } from "./quotas.js";
import { briefCommand, eventsCommand, getCommand, messagesCommand, spacesCommand, stateCommand } from "./reads.js";
import { recallCommand } from "./recall.js";
import { backupCommand, restoreCommand } from "./restore.js";
import { retentionCommand } from "./retention.js";
import { serveCommand } from "./serve.js";
import { statusCommand } from "./status.js";
import { usageCommand } from "./usage.js";
import { verdictCommand } from "./verdict.js";
import {
  checkCommand,
  exposureCommand,
  impactCommand,
  recheckCommand,
  verdictsCommand,
  whyCommand,
} from "./verdicts.js";
import { verifyCommand } from "./verify.js";
import { watchCommand } from "./watch.js";
import { writerCommand } from "./writer.js";

/** Under the headings of `--help`. A command's file loads the engine, and anything else heavy, only when it runs. */
export const COMMANDS: Readonly<Record<string, readonly ((program: Command) => void)[]>> = {
  "Store:": [importCommand, appendCommand],
  "Read:": [
    recallCommand,
    briefCommand,
    answerCommand,
    stateCommand,
    messagesCommand,
    eventsCommand,
    getCommand,
    spacesCommand,
  ],
  "Correct:": [correctCommand, removeCommand, linkCommand],
  "Verdicts:": [
    verdictCommand,
    invalidateCommand,
    reinstateCommand,
    confirmCommand,
    verdictsCommand,
    checkCommand,
    whyCommand,
    impactCommand,
    recheckCommand,
    exposureCommand,
    importLockfileCommand,
    importAdvisoriesCommand,
  ],
  "Audit:": [
    marksCommand,
    diffCommand,
    lifeCommand,
    receiptsCommand,
    checkpointCommand,
    proveCommand,
    verifyCommand,
    exportCommand,
    restoreCommand,
    backupCommand,
    eraseCommand,
  ],
  "Measure:": [evalCommand, writerCommand],
  "Serve:": [serveCommand, watchCommand, keysCommand, mcpCommand],
  "Tenants:": [usageCommand, quotasCommand, retentionCommand],
  "Compress:": [certifyCommand, certificatesCommand, consolidateCommand, contextCommand],
  "Maintain:": [doctorCommand, statusCommand, retryCommand, deriveCommand, digestCommand, rebuildCommand],
  "Cluster:": [projectCommand, copyCommand, healthCommand],
};
