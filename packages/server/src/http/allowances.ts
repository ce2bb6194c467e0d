// How much one caller may have: of requests a second, and of what is open at once.

/** A token bucket for each key or quota, so there are only as many as the operator made. Each holds a second's worth. */
export class RateLimit {
  readonly #buckets = new Map<string, { tokens: number; atMs: number }>();

  /** 0 if there was a token, and else the seconds until there is one. A rate of 0 is no limit. */
  take(name: string, perSecond: number, nowMs: number): number {
    if (perSecond === 0) return 0;
    const { tokens, atMs } = this.#buckets.get(name) ?? { tokens: Infinity, atMs: nowMs };
    const held = Math.min(Math.max(1, perSecond), tokens + ((nowMs - atMs) * perSecond) / 1000);
    this.#buckets.set(name, { tokens: held >= 1 ? held - 1 : held, atMs: nowMs });
    return held >= 1 ? 0 : Math.ceil((1 - held) / perSecond);
  }
}

/** What one request holds of a pool. Call it with the new amount, and with 0 at the end. False if there is no room. */
export type Holding = (amount: number) => boolean;

/**
 * Something that all callers draw on. A key may hold no more than it leaves free, so one key takes half at most, and
 * there is room for the next. With no keys there is one caller, who may have it all.
 */
export class Pool {
  used = 0;
  readonly #size: number;
  readonly #byKey = new Map<string, number>();

  constructor(size: number) {
    this.#size = size;
  }

  holding(key: string | undefined): Holding {
    let held = 0;
    return (amount) => {
      const added = amount - held;
      const own = added + (key === undefined ? 0 : (this.#byKey.get(key) ?? 0));
      if (added > 0 && own > this.#size - this.used) return false;
      if (key !== undefined) this.#byKey.set(key, own);
      this.used += added;
      held = amount;
      return true;
    };
  }
}
