import { quote } from "@minutebook/core";
import { faultAt, type Where } from "../where.js";
import { DATE_ORDERS, type DateOrder, type Spelling } from "./spelling.js";

/** A date in numbers alone, with what it would mean in each order. */
export interface NumericDate {
  readings: ReadonlyMap<DateOrder, number>;
  hint: Spelling["hint"];
  text: string;
  where: Where;
  field: string;
}

/** Clocks change and phones travel, so a transcript may step back by some hours. */
const STEP_BACK_MS = 2 * 86_400_000;

/** Works out a file's date order from all its dates. */
export class DateSurvey {
  #possible: DateOrder[] = [...DATE_ORDERS];
  readonly #stepsBack = new Set<DateOrder>();
  #first: NumericDate | undefined;
  #last: NumericDate | undefined;
  #firstAmbiguous: NumericDate | undefined;

  /** Returns a reading that stands in until the order is known. */
  note(date: NumericDate): number | undefined {
    const { readings, text, where, field } = date;
    this.#possible = this.#possible.filter((order) => readings.has(order));
    if (this.#possible[0] === undefined) {
      const message = `${quote(field)} is ${quote(text)}, but earlier dates have day and month the other way round. Write them all one way.`;
      throw faultAt(where, message, { field });
    }
    for (const [order, ms] of readings) {
      if (ms < (this.#last?.readings.get(order) ?? ms) - STEP_BACK_MS) this.#stepsBack.add(order);
    }
    if (readings.get("dmy") !== readings.get("mdy")) this.#firstAmbiguous ??= date;
    this.#first ??= date;
    this.#last = date;
    return readings.get(this.#possible[0]);
  }

  /** Absent if the file had no such dates. `chronological` says that the format lists messages oldest first. */
  decide(chronological: boolean): DateOrder | undefined {
    if (!this.#last) return undefined;
    const inSequence = this.#possible.filter((order) => !this.#stepsBack.has(order));
    const usual = this.#possible.filter((order) => order !== "ymd");
    const likely = chronological && inSequence.length > 0 ? inSequence : this.#possible;
    // Nearly any date with a two-digit year could be year first. That is rare, so it takes evidence.
    const orders = likely.length > 1 ? likely.filter((order) => order !== "ymd") : likely;
    const doubt = this.#firstAmbiguous ?? this.#last;
    // A few days, read the wrong way round, are as many years.
    const spanOf = (order: DateOrder = "ymd"): number =>
      Math.abs((this.#last?.readings.get(order) ?? 0) - (this.#first?.readings.get(order) ?? 0));
    const isStretched = (order?: DateOrder, other?: DateOrder): boolean =>
      spanOf(order) > 30 * (spanOf(other) + STEP_BACK_MS);
    const suggestsYmd = doubt.hint === "ymd" ? !isStretched("ymd", orders[0]) : isStretched(orders[0], "ymd");
    if (orders[0] === "ymd" ? usual.length > 0 || !chronological : likely.includes("ymd") && suggestsYmd)
      throw ambiguous(doubt, "dmy, mdy or ymd");
    if (orders.length === 1 || !this.#firstAmbiguous || doubt.hint === "dmy") return orders[0];
    throw ambiguous(doubt, "dmy (day first) or mdy (month first)");
  }
}

function ambiguous({ text, where, field }: NumericDate, choices: string): Error {
  const message = `${quote(field)} is ${quote(text)}, and nothing in the file says which number is the day. Pass --date-order ${choices}.`;
  return faultAt(where, message, { field });
}
