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
