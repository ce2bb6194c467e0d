import { randomUUID } from "node:crypto";
import type { Views } from "@minutebook/views";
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

  isRivals(holder = this.#views.leaseHolder()): boolean {
    return (
      holder !== undefined && holder.id !== this.#id && Math.abs(Date.now() - holder.atMs) < STALE_MS && isAlive(holder)
    );
  }

  /** False if anyone has it, this book too. */
  take(): boolean {
    if (this.#renewing || this.isRivals() || !this.#write()) return false;
    this.#renewing = setInterval(() => quietly(() => this.#write()), RENEW_MS).unref();
    return true;
  }

  release(): void {
    if (!this.#renewing) return;
    clearInterval(this.#renewing);
    this.#renewing = undefined;
    quietly(() => this.#views.updateLeaseHolder((holder) => (holder?.id === this.#id ? undefined : holder)));
  }

  #write(): boolean {
    const own = { id: this.#id, pid: process.pid, atMs: Date.now() };
    return this.#views.updateLeaseHolder((holder) => (this.isRivals(holder) ? holder : own)) === own;
  }
}

/** A lease that cannot be written goes stale by itself. */
function quietly(work: () => unknown): void {
  try {
    work();
  } catch {}
}
