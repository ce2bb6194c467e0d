import { deepStrictEqual, ok } from "node:assert";
import { isDeepStrictEqual } from "node:util";
import { expect, it } from "vitest";
import { ids, newBook } from "./support/books.js";
import { oracle } from "./support/oracle.js";
import { randomWorld } from "./support/worlds.js";

const WORLDS = Number(process.env.MINUTEBOOK_TEST_WORLDS ?? 1200);

async function compareAt(space, events, asOf, viewer, seen) {
  const truth = oracle(events.slice(0, asOf), viewer);
  const shown = (type) => truth.of(type).filter(({ id }) => !viewer || truth.visible({ id }, viewer));
  const valid = ({ id }) => truth.status({ id }) === "valid";
  const verdicts = await space.verdicts({ asOf, viewer });
  deepStrictEqual(
    {
      at: `${space.name}, seq ${asOf}`,
      verdicts: verdicts.map(({ id, status }) => [id, status]),
      records: (await space.state({ asOf, viewer, history: true })).map(({ id, status, outdatedBy = [] }) => [
        id,
        status === "current" && outdatedBy.sort(),
      ]),
      messages: ids(await space.messages({ asOf, viewer })),
    },
    {
      at: `${space.name}, seq ${asOf}`,
      verdicts: shown("verdict").map(({ id }) => [id, truth.status({ id })]),
      records: shown("record").flatMap((each) =>
        truth.intact(each) ? [[each.id, valid(each) && truth.outdatedBy(each)]] : [],
      ),
      messages: ids(shown("message").filter(valid)),
    },
  );
  for (const { id, status, since } of verdicts.filter((each) => each.since === asOf)) {
    seen.add(events[since - 1].type + (events[since - 1].id === id ? " born " : " made ") + status);
    if (status !== "withdrawn") continue;
    const { causes } = await space.check(id, { asOf, viewer });
    checkCauses(truth, id, causes, `${space.name}, ${id} at ${asOf}`);
    for (const { reason } of causes) seen.add(reason);
  }
}

function checkCauses(truth, id, causes, where) {
  const sets = truth.sets({ id });
  const allBroken = sets.every((set) => set.some((ref) => truth.worth({ id }, ref) === "withdrawn"));
  deepStrictEqual(causes.length, truth.blows({ id }).length + (allBroken ? sets.length : 0), where);
  for (const { event, path, set, reason } of causes) {
    deepStrictEqual(path[0], { id }, where);
    ok(reason === "private" ? event === id : truth.blows(path.at(-1), path.at(-2)).includes(event), where);
    for (const [at, step] of path.slice(1).entries()) {
      const among = at === 0 ? sets[set] : truth.sets(path[at]).flat();
      ok(truth.worth(path[at], step) === "withdrawn" && among.some((ref) => isDeepStrictEqual(ref, step)), where);
    }
    if (set !== undefined)
      deepStrictEqual(path.length, truth.distance(sets[set].map((ref) => [{ id }, ref])) + 2, where);
  }
}

it(`agrees with a naive oracle at every position of ${WORLDS} random worlds`, { timeout: 600_000 }, async () => {
  const { book } = await newBook();
  const seen = new Set();
  for (let first = 0; first < WORLDS; first += 100) {
    const worlds = Array.from({ length: 100 }, (_, at) => first + at).map((seed) => ({
      seed,
      space: book.space(`world ${seed}`),
      events: seed % 4 === 1 ? randomWorld(seed, 32, true) : randomWorld(seed, seed % 20 === 0 ? 60 : 22),
    }));
    // Two commits, so that the second builds on rows that went through the disk.
    await Promise.all(worlds.map(({ space, events, seed }) => space.append(events.slice(0, seed % 20))));
    await Promise.all(worlds.map(({ space, events, seed }) => space.append(events.slice(seed % 20))));
    for (const { space, events, seed } of worlds) {
      for (let asOf = 1; asOf <= events.length; asOf++) await compareAt(space, events, asOf, undefined, seen);
      await compareAt(space, events, events.length - (seed % 5), "Ana", seen);
    }
  }
  // The worlds are worth something only if they move verdicts in every way.
  const ways = ["verdict born withdrawn", "verdict born pending", "dependency made valid", "dependency made withdrawn"];
  ways.push("version made valid", "version made withdrawn", "invalidation made valid", "invalidation made withdrawn");
  ways.push(
    "reinstatement made valid",
    "reinstatement made withdrawn",
    "record made withdrawn",
    "message made withdrawn",
  );
  ways.push(
    "link made withdrawn",
    "link made valid",
    "repeat made withdrawn",
    "repeat made valid",
    "record made valid",
  );
  ways.push("confirmation made valid", "doubted", "private");
  expect([...seen]).toEqual(expect.arrayContaining(ways));
});
