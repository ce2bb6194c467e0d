/**
 * Something that all callers draw on. A key may hold no more than it leaves free, so one key takes half at most, and
 * there is room for the next. With no keys there is one caller, who may have it all.
 */
export class Pool {
  readonly #size: number;
  readonly #byKey = new Map<string | undefined, number>();
  #used = 0;

  constructor(size: number) {
    this.#size = size;
  }

  get used(): number {
    return this.#used;
  }

  /** Whether there was room. Nothing is taken if not. */
  take(key: string | undefined, amount: number): boolean {
    const own = key === undefined ? 0 : (this.#byKey.get(key) ?? 0);
    if (own + amount > this.#size - this.#used) return false;
    this.#add(key, amount);
    return true;
  }

  release(key: string | undefined, amount: number): void {
    this.#add(key, -amount);
  }

  #add(key: string | undefined, amount: number): void {
    this.#used += amount;
    const own = (this.#byKey.get(key) ?? 0) + amount;
    if (own > 0) this.#byKey.set(key, own);
    else this.#byKey.delete(key);
  }
}
