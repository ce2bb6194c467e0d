const [K1, B] = [1.2, 0.75];

/** Textbook BM25 in memory. It shares no scoring code with the engine, so it stays a fixed point of comparison. */
export function bm25Over(documents: readonly string[][]): (query: readonly string[], k: number) => number[] {
  const postings = new Map<string, Map<number, number>>();
  const lengths = documents.map((terms, at) => {
    for (const term of terms) {
      const counts = postings.get(term) ?? new Map<number, number>();
      postings.set(term, counts.set(at, (counts.get(at) ?? 0) + 1));
    }
    return terms.length;
  });
  const meanLength = lengths.reduce((sum, length) => sum + length, 0) / lengths.length;

  return (query, k) => {
    const scores = new Map<number, number>();
    for (const term of new Set(query)) {
      const counts = postings.get(term) ?? new Map<number, number>();
      const idf = Math.log(1 + (documents.length - counts.size + 0.5) / (counts.size + 0.5));
      for (const [at, count] of counts) {
        const norm = K1 * (1 - B + (B * (lengths[at] as number)) / meanLength);
        scores.set(at, (scores.get(at) ?? 0) + (idf * count * (K1 + 1)) / (count + norm));
      }
    }
    const ranked = [...scores].sort(([a, one], [b, other]) => other - one || a - b);
    return ranked.slice(0, k).map(([at]) => at);
  };
}

export function plainWords(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}
