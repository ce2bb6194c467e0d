import { randomUUID } from "node:crypto";
import { leaseHolder, type StoredView, type Views } from "@minutebook/views";
import { isAlive } from "../alive.js";

const [RENEW_MS, STALE_MS] = [5000, 30_000];

/** The turn to finish a folder's erasures. It only saves work: two that both believe they hold it do no harm. */
export class Lease {
  readonly #views: Views;
  readonly #id = randomUUID();
  #renewing: NodeJS.Timeout | undefined;

  constructor(views: Views) {
    this.#views = views;
  }

  isRivals(shared: StoredView = this.#views.shared()): boolean {
    const holder = shared.get(leaseHolder, []);
    return !!holder && holder.id !== this.#id && Math.abs(Date.now() - holder.atMs) < STALE_MS && isAlive(holder);
  }

  /** False if anyone has it, this book too. */
  take(): boolean {
    if (this.#renewing || this.isRivals() || !this.#write("held")) return false;
    this.#renewing = setInterval(() => quietly(() => this.#write("held")), RENEW_MS).unref();
    return true;
  }

  release(): void {
    if (this.#renewing) quietly(() => this.#write("free"));
    clearInterval(this.#renewing);
    this.#renewing = undefined;
  }

  #write(state: "held" | "free"): boolean | undefined {
    return this.#views.write((shared) => {
      if (this.isRivals(shared)) return false;
      shared.set(leaseHolder, [], state === "held" ? { id: this.#id, pid: process.pid, atMs: Date.now() } : undefined);
      return true;
    });
  }
}

/** A lease that cannot be written goes stale by itself. */
function quietly(work: () => unknown): void {
  try {
    work();
  } catch {}
}
