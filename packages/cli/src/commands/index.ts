import type { Command } from "commander";
import { answerCommand } from "./answer.js";
import { appendCommand } from "./append.js";
import { backupCommand } from "./backup.js";
import { briefCommand } from "./brief.js";
import { certificatesCommand } from "./certificates.js";
import { certifyCommand } from "./certify.js";
import { checkCommand } from "./check.js";
import { checkpointCommand } from "./checkpoint.js";
import { consolidateCommand } from "./consolidate.js";
import { contextCommand } from "./context.js";
import { copyCommand } from "./copy.js";
import { confirmCommand, correctCommand, linkCommand, removeCommand } from "./corrections.js";
import { deriveCommand } from "./derive.js";
import { diffCommand } from "./diff.js";
import { digestCommand } from "./digest.js";
import { doctorCommand } from "./doctor.js";
import { eraseCommand } from "./erase.js";
import { evalCommand } from "./eval.js";
import { eventsCommand } from "./events.js";
import { exportCommand } from "./export.js";
import { exposureCommand } from "./exposure.js";
import { getCommand } from "./get.js";
import { healthCommand } from "./health.js";
import { impactCommand } from "./impact.js";
import { importCommand } from "./import.js";
import { importAdvisoriesCommand } from "./import-advisories.js";
import { importLockfileCommand } from "./import-lockfile.js";
import { invalidateCommand } from "./invalidate.js";
import { keysCommand } from "./keys.js";
import { lifeCommand } from "./life.js";
import { marksCommand } from "./marks.js";
import { mcpCommand } from "./mcp.js";
import { messagesCommand } from "./messages.js";
import { projectCommand } from "./project.js";
import { proveCommand } from "./prove.js";
import { quotasCommand } from "./quotas.js";
import { rebuildCommand } from "./rebuild.js";
import { recallCommand } from "./recall.js";
import { receiptsCommand } from "./receipts.js";
import { recheckCommand } from "./recheck.js";
import { reinstateCommand } from "./reinstate.js";
import { restoreCommand } from "./restore.js";
import { retentionCommand } from "./retention.js";
import { retryCommand } from "./retry.js";
import { serveCommand } from "./serve.js";
import { spacesCommand } from "./spaces.js";
import { stateCommand } from "./state.js";
import { statusCommand } from "./status.js";
import { usageCommand } from "./usage.js";
import { verdictCommand } from "./verdict.js";
import { verdictsCommand } from "./verdicts.js";
import { verifyCommand } from "./verify.js";
import { watchCommand } from "./watch.js";
import { whyCommand } from "./why.js";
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
