import { messageOf, quote } from "@minutebook/core";
import { resumeErasures } from "./erase-person.js";
import type { BookHandle } from "./handle.js";
import { tenantMethods } from "./methods.js";
import { graceMsOf } from "./sweeper.js";

/** It is also how long a book is open before retention first runs, so that a brief command erases nothing. */
const EVERY_MS = 60_000;

/** Takes over the erasures that a dead process has left, now and until the book closes, and applies retention. */
export async function keepUp(book: BookHandle): Promise<void> {
  const { services } = book;
  const { settings, sweeper, stopping } = services;
  let timer: NodeJS.Timeout | undefined;
  let lastFault: string | undefined;
  const round = async (isOpening: boolean): Promise<void> => {
    const faults: string[] = [];
    let waitMs = EVERY_MS;
    await resumeErasures(services).catch((error: unknown) => faults.push(messageOf(error)));
    try {
      for (const { days } of settings.local().periods.all) waitMs = Math.min(waitMs, graceMsOf(days));
      const result =
        !isOpening && (await sweeper.isOverdue()) ? await tenantMethods(book).retention.apply() : undefined;
      for (const { space, error } of result?.failed ?? []) faults.push(`In space ${quote(space)}: ${error}`);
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
