import { join } from "node:path";
import { EmbeddedLog } from "@minutebook/log";
import { firstHits, hitsByWords, Lens, matchWords, passagesOf, termsOf, Views } from "@minutebook/views";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { ids, message, newBook } from "../support/books.js";

const WORDS = "pump seal kiln shelf budget harbour crane cello".split(" ");
const sample = (arbitrary, numRuns) => fc.sample(arbitrary, { seed: 16, numRuns, unbiased: true });
/** The first words are far more common than the last. */
const word = fc.tuple(fc.nat(7), fc.nat(7)).map((picks) => WORDS[Math.min(...picks)]);

/** BM25 straight from the texts, for each passage that holds a term. */
function plainHits(messages, terms) {
  const passages = messages.flatMap(({ seq, text }) =>
    passagesOf(text).map(({ start, end }, passage) => ({ seq, passage, said: termsOf(text.slice(start, end)) })),
  );
  const meanLength = passages.reduce((sum, { said }) => sum + said.length, 0) / passages.length;
  const scores = passages.map(() => 0);
  for (const [term, weight] of terms) {
    const counts = passages.map(({ said }) => said.filter((each) => each === term).length);
    const holding = counts.filter(Boolean).length;
    const idf = Math.log(1 + (passages.length - holding + 0.5) / (holding + 0.5));
    for (const [at, count] of counts.entries()) {
      const gain = (count * 1.9) / (count + 0.9 * (0.7 + (0.3 * passages[at].said.length) / meanLength));
      scores[at] = Math.fround(scores[at] + weight * idf * gain);
    }
  }
  return passages
    .map(({ seq, passage }, at) => ({ seq, passage, score: scores[at] }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score || b.passage - a.passage || b.seq - a.seq);
}

test("the index gives what plain BM25 of the visible texts gives, at any position and for any viewer", async () => {
  const { book, space, data } = await newBook();
  const drawn = sample(fc.tuple(fc.array(word, { minLength: 1, maxLength: 6 }), fc.nat(29)), 900);
  const messages = drawn.map(([words, sort], at) => {
    const text = `${words.join(" ")}. `.repeat(sort === 0 ? 90 : 1);
    return message(`m${at}`, "Ana", text, sort % 5 === 0 && at % 2 ? { audience: ["Bo"] } : {});
  });
  await space.append(messages);
  await space.recall("pump");
  await book.close();
  const log = new EmbeddedLog(join(data, "log"));
  const views = new Views(join(data, "views"), log.identity);
  onTestFinished(() => Promise.all([views.close(), log.close()]));

  const weighed = fc.array(fc.tuple(word, fc.constantFrom(0.2, 0.6, 1)), { minLength: 1, maxLength: 4 });
  const reads = fc.tuple(weighed, fc.integer({ min: 1, max: 900 }), fc.constantFrom(undefined, "Bo", "Cy"));
  for (const [asked, asOf, viewer] of sample(reads, 20)) {
    const terms = new Map(asked.map(([text, weight]) => [termsOf(text)[0], weight]));
    const lens = new Lens(views.space("team"), { asOf, viewer });
    const visible = messages
      .map((each, at) => ({ ...each, seq: at + 1 }))
      .filter(({ seq, audience }) => seq <= asOf && !(audience && viewer === "Cy"));
    const expected = plainHits(visible, terms);
    const hits = hitsByWords(lens, "message", terms);
    expect([...expected, undefined].map((_, rank) => hits(rank))).toEqual([...expected, undefined]);

    const some = firstHits(hits, 40, (seq) => seq % 3 === 0);
    const matched = matchWords(
      lens,
      "message",
      terms,
      some.map(({ seq }) => seq),
    );
    expect(matched.best.map(({ score }) => score)).toEqual(some.map(({ score }) => expect.closeTo(score, 4)));
    for (const { term, holds } of matched.terms) {
      expect([...holds]).toEqual(some.map(({ seq }) => Number(termsOf(messages[seq - 1].text).includes(term))));
    }
  }
});

test("a speaker, channel and parent of any length and script are told apart", async () => {
  const { space } = await newBook();
  const names = ["a", "é".repeat(128), "😀".repeat(128), "会\u0000\n议"];
  const said = names.map((name, at) =>
    message(name, name, "The pump leaks", { channel: names.at(at - 1), replyTo: at % 2 ? names[at - 1] : undefined }),
  );
  await space.append(said);
  for (const { id, speaker, channel, replyTo } of said) {
    const { messages } = await space.recall("pump", { where: { speaker, channel, kind: "speech" } });
    expect(ids(messages)).toEqual([id]);
    expect(ids(await space.messages({ thread: id }))).toContain(replyTo ?? id);
  }
});
