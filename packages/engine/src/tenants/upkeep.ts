import { messageOf, quote } from "@minutebook/core";
import { removeDeadVisits } from "../cluster/visit.js";
import { resumeErasures } from "./erase-person.js";
import { asTask, type BookHandle } from "./handle.js";
import { graceMsOf, spacesToSweep, sweep } from "./retention.js";

/** It is also how long a book is open before retention first runs, so that a brief command erases nothing. */
const EVERY_MS = 60_000;

/** Takes over the erasures that a dead process has left, now and until the book closes, and applies retention. */
export async function keepUp(book: BookHandle): Promise<void> {
  const { services } = book;
  const { settings, stopping } = services;
  let timer: NodeJS.Timeout | undefined;
  let lastFault: string | undefined;
  const round = async (isOpening: boolean): Promise<void> => {
    const faults: string[] = [];
    let waitMs = EVERY_MS;
    await resumeErasures(services).catch((error: unknown) => faults.push(messageOf(error)));
    try {
      for (const { days } of settings.local().periods.all) waitMs = Math.min(waitMs, graceMsOf(days));
      removeDeadVisits(services.data);
      const { spaces = [], failed = [] } = isOpening ? {} : await spacesToSweep(services);
      if (spaces.length > 0) failed.push(...(await asTask(book, { sweep }, spaces)).failed);
      for (const { space, error } of failed) faults.push(`In space ${quote(space)}: ${error}`);
    } catch (error) {
      faults.push(messageOf(error));
    }
    if (stopping.aborted) return;
    const [fault] = faults;
    if (fault && fault !== lastFault) services.notify(`An erasure is unfinished, and will be tried again. ${fault}`);
    lastFault = fault;
    timer = setTimeout(round, waitMs, false).unref();
  };
  stopping.addEventListener("abort", () => clearTimeout(timer));
  await round(true);
}
