/** Keeps the results of a pure function of text, and starts afresh when the texts pass `mostChars` together. */
export function memo<T>(work: (text: string) => T, mostChars: number): (text: string) => T {
  const results = new Map<string, T>();
  let chars = 0;
  return (text) => {
    const known = results.get(text);
    if (known !== undefined) return known;
    chars += text.length;
    if (chars > mostChars) {
      results.clear();
      chars = text.length;
    }
    const result = work(text);
    results.set(text, result);
    return result;
  };
}
