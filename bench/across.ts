// How well `book.recall` ranks when the evidence is spread over spaces, beside the simple ways of joining rankings.
// Each conversation is cut into three spaces, by day, and two other conversations are searched along with them.
// Usage: npm run bench:across -- DATA_SET [EMBEDDER] [EVERY_NTH_QUESTION] [STORE_TO_KEEP]
import { loadDataset, remember, withStore } from "@minutebook/eval";

const [path, embedder, every = "1", data] = process.argv.slice(2);
if (!path) throw new Error("Name a data set with at least three conversations.");
const { conversations } = loadDataset(path);
const [K, PARTS] = [10, 3];
const shares = new Map<string, number[]>();

await withStore({ data, embedder, writer: "none" }, async (book) => {
  for (const conversation of conversations) {
    await remember(book, conversation);
    const days = [...new Set(conversation.messages.map(({ time }) => time?.slice(0, 10)))];
    for (let part = 0; part < PARTS; part++) {
      const messages = conversation.messages.filter(({ time }) => days.indexOf(time?.slice(0, 10)) % PARTS === part);
      await remember(book, { name: `${conversation.name}/${part}`, messages, questions: [] });
    }
  }
  for (const [at, { name, questions }] of conversations.entries()) {
    const own = Array.from({ length: PARTS }, (_, part) => `${name}/${part}`);
    const spaces = [...own, ...[1, 2].map((step) => conversations[(at + step) % conversations.length]?.name as string)];
    for (const { text, gold } of questions.filter(
      ({ gold }, index) => gold.length > 0 && index % Number(every) === 0,
    )) {
      const ranked = async (space: string) =>
        (await book.space(space).recall(text, { k: K })).messages.map(({ id, score }, place) => ({
          space,
          id,
          score,
          place,
        }));
      const apart = (await Promise.all(spaces.map(ranked))).flat();
      const rankings = {
        "book.recall": (await book.recall(text, { spaces, k: K })).messages,
        "each space's own scores": apart.toSorted((a, b) => b.score - a.score),
        "taking turns": apart.toSorted((a, b) => a.place - b.place || b.score - a.score),
        "the uncut conversation alone": await ranked(name),
      };
      for (const [system, ranking] of Object.entries(rankings)) {
        const found = ranking
          .slice(0, K)
          .filter(({ space, id }) => [name, ...own].includes(space) && gold.includes(id));
        shares.set(system, [...(shares.get(system) ?? []), found.length / gold.length]);
      }
    }
  }
});
for (const [system, all] of shares)
  console.log(
    `${system}: recall@${K} ${(all.reduce((sum, each) => sum + each) / all.length).toFixed(3)} of ${all.length} questions`,
  );
