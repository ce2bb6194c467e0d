/** An event whose claim did not hold when `verify` worked it out again. */
export interface Unsound {
  seq: number;
  /** A sentence that says what does not hold. */
  message: string;
}
