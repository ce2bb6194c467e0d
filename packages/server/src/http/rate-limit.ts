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
