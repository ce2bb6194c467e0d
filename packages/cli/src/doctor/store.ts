import { accessSync, constants, existsSync, statfsSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { count, hasCode, messageOf, quote } from "@minutebook/core";
import { type Book, type OpenOptions, open, verifyStore } from "@minutebook/engine";
import { type Finding, ofLog, ofStore } from "./finding.js";

const LOW_SPACE_MB = 500;
const MOST_SHOWN = 5;

type Where = Pick<OpenOptions, "log" | "onNotice"> & { data: string };

/** The folder, the views and the log. Unless `quick`, the log is replayed and the views are compared with the result. */
export async function checkStore(where: Where, quick: boolean): Promise<Finding[]> {
  const data = resolve(where.data);
  const folder = checkFolder(data);
  if (folder.some(({ status }) => status === "failed")) return [...folder, ofLog("skipped", "Mend the store first.")];
  try {
    const book = await open({ ...where, create: false, embedder: "none", writer: "none" });
    const spaces = await checkSpaces(book, data).finally(() => book.close());
    const replayed = quick ? [ofLog("ok", `${kindOf(where.log)} opens. It was not replayed.`)] : await replay(where);
    return [...folder, ...spaces, ...replayed];
  } catch (error) {
    return [...folder, ...explain(error, data, where.log)];
  }
}

function checkFolder(data: string): Finding[] {
  let nearest = data;
  while (!existsSync(nearest) && nearest !== dirname(nearest)) nearest = dirname(nearest);
  if (!statSync(nearest).isDirectory()) return [ofStore("failed", `${nearest} is a file.`, "Give --data a folder.")];
  try {
    accessSync(nearest, constants.R_OK | constants.W_OK | constants.X_OK);
  } catch {
    const remedy = "Give this user access, or choose another folder with --data. Readers write too, to share locks.";
    return [ofStore("failed", `${nearest} cannot be written to.`, remedy)];
  }
  const { bavail, bsize } = statfsSync(nearest);
  const freeMb = Math.floor((bavail * bsize) / 1e6);
  const remedy = "Make room. An erasure needs enough for a second copy of the store.";
  return freeMb < LOW_SPACE_MB ? [ofStore("warning", `The disk has ${freeMb} MB free.`, remedy)] : [];
}

/** Lays a failure to open at the door of the views or of the log. */
function explain(error: unknown, data: string, log: string | undefined): Finding[] {
  const [message, views] = [messageOf(error), join(data, "views")];
  if (hasCode(error, "not_found") && log === undefined) {
    const remedy = 'Check --data, or make one with "minutebook import FILE".';
    return [ofStore("warning", `There is no store in ${data}.`, remedy), ofLog("skipped", "There is no store.")];
  }
  if (!message.includes(views)) return [ofStore("skipped", "Mend the log first."), ofLog("failed", message)];
  return [ofStore("failed", message), ofLog("skipped", "Mend the store first.")];
}

async function checkSpaces(book: Book, data: string): Promise<Finding[]> {
  const names = await book.spaces({ limit: Number.MAX_SAFE_INTEGER });
  const faults: Finding[] = [];
  let events = 0;
  for (const name of names) {
    try {
      const { head, writer } = await book.space(name).status();
      events += head;
      if (writer.failed.length === 0) continue;
      const detail = `The Writer failed on ${count(writer.failed.length, "window")} of space ${quote(name)}.`;
      faults.push(ofStore("warning", detail, 'With --space, see "minutebook status", then run "minutebook retry".'));
    } catch (error) {
      faults.unshift(ofStore("failed", messageOf(error)));
    }
  }
  return [ofStore("ok", `${data} holds ${count(events, "event")} in ${count(names.length, "space")}.`), ...few(faults)];
}

async function replay({ data, log, onNotice }: Where): Promise<Finding[]> {
  const { faults } = await verifyStore({ data, log, onNotice });
  if (faults.length === 0) return [ofLog("ok", `${kindOf(log)} verifies, and the views equal its replay.`)];
  const findings = few(faults.map(({ kind, message }) => (kind === "views" ? ofStore : ofLog)("failed", message)));
  return findings.some(({ part }) => part === "log")
    ? findings
    : [...findings, ofLog("ok", `${kindOf(log)} verifies.`)];
}

/** An address may hold a password, so it is never shown. */
function kindOf(log: string | undefined): string {
  return log === undefined ? "The embedded log" : "The remote log";
}

function few(findings: readonly Finding[]): Finding[] {
  const next = findings[MOST_SHOWN];
  const rest = next && { part: next.part, status: next.status, detail: `And ${findings.length - MOST_SHOWN} more.` };
  return [...findings.slice(0, MOST_SHOWN), ...(rest ? [rest] : [])];
}
