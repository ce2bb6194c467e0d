// Inputs that grow along one dimension each. A shape fills a space to a size, reads it, and asserts what it finds.
import assert from "node:assert/strict";

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));
const premise = (name, version = "1") => ({ name, version });
const say = (id, fields) => ({ type: "message", id, speaker: "Ana", text: `I live in Lisbon, ${id}.`, ...fields });
const verdict = (id, supports, fields) => ({ type: "verdict", id, claim: "It holds.", supports, ...fields });
const strike = (id, target) => ({ type: "invalidation", id, target, reason: "failed" });
const record = (id, support, fields) => {
  const about = { owner: "Ana", source: "Ana", layer: "core" };
  return { type: "record", id, ...about, text: "Lives in Lisbon.", supports: [{ id: support }], ...fields };
};

async function fill(space, events) {
  for (let at = 0; at < events.length; at += 1000) await space.append(events.slice(at, at + 1000));
}

async function expectStatus(space, id, status) {
  const result = await space.check(id);
  assert.equal(result.status, status);
  return result;
}

async function expectRecall(space, question = "Where does Ana live? Lisbon?", options = {}) {
  assert.ok((await space.recall(question, options)).messages.length > 0);
  await space.brief({ about: "Ana", ...options });
}

/** It says nothing, so that what is measured is the engine's work for a Writer. */
export const SILENT = { name: "silent", write: async () => [] };

/** `size` is about as large as a tenant can make it in a few appends. `writer` shapes wait for the Writer too. */
export const SHAPES = {
  "alternatives, with as many late supports": {
    size: 9000,
    async run(space, size) {
      await space.append([verdict("v", [premise("a")], { alternatives: times(size, (at) => [premise(`a${at}`)]) })]);
      await space.append([{ type: "dependency", from: { id: "v" }, on: times(size, (at) => premise(`b${at}`)) }]);
      await expectStatus(space, "v", "valid");
      await space.append([strike("x", premise("b7"))]);
      assert.equal((await expectStatus(space, "v", "withdrawn")).causes.length, size + 1);
      assert.equal((await space.why("v")).nodes[0].sets.length, size + 1);
      assert.equal((await space.recheck()).length, 1);
      assert.deepEqual(await space.exposure(), []);
    },
  },
  "supports that arrive and fall one by one": {
    size: 4000,
    async run(space, size) {
      await space.append([verdict("v", [premise("a")])]);
      const late = (at) => ({ type: "dependency", from: { id: "v" }, on: [premise(`b${at}`)] });
      await fill(space, [...times(size, late), ...times(size, (at) => strike(`x${at}`, premise(`b${at}`)))]);
      await expectStatus(space, "v", "withdrawn");
    },
  },
  "alternatives that fall down one long path": {
    size: 4000,
    async run(space, size) {
      const link = (at) => ({ type: "dependency", from: premise(`p${at}`), on: [premise(`p${at + 1}`)] });
      const alternatives = times(size, () => [premise("p0")]);
      await fill(space, times(size, link));
      await space.append([verdict("v", [premise("p0")], { alternatives }), strike("x", premise(`p${size}`))]);
      const { causes, omittedCauses = 0 } = await expectStatus(space, "v", "withdrawn");
      assert.deepEqual([causes[0].path.length, causes.length + omittedCauses], [size + 2, size + 1]);
    },
  },
  "alternatives that have been overtaken": {
    size: 2000,
    async run(space, size) {
      await fill(space, times(size, (at) => [say(`m${at}`), record(`r${at}`, `m${at}`)]).flat());
      const [supports, ...alternatives] = times(size, (at) => [{ id: `m${at}` }]);
      const update = (at) => [say(`n${at}`), record(`s${at}`, `n${at}`, { supersedes: `r${at}` })];
      await fill(space, times(size, update).flat());
      await space.append([verdict("v", supports, { alternatives })]);
      assert.equal((await expectStatus(space, "v", "withdrawn")).causes.length, size);
    },
  },
  "failures along one path": {
    size: 4000,
    async run(space, size) {
      const link = (at) => ({ type: "dependency", from: premise(`p${at}`), on: [premise(`p${at + 1}`)] });
      const strikes = times(size, (at) => strike(`x${at}`, premise(`p${at}`)));
      await fill(space, [...times(size, link), verdict("v", [premise("p0")]), ...strikes]);
      assert.equal((await space.recheck()).length, size);
    },
  },
  "invalidations of one item": {
    size: 5000,
    async run(space, size) {
      await fill(space, [verdict("v", [premise("a")]), ...times(size, (at) => strike(`x${at}`, { id: "v" }))]);
      assert.equal((await expectStatus(space, "v", "withdrawn")).causes.length, size);
    },
  },
  "pairs of a version and a range": {
    size: 700 ** 2,
    async run(space, size) {
      const count = Math.round(Math.sqrt(size));
      await fill(
        space,
        times(count, (at) => verdict(`v${at}`, [premise("lib", `1.${at}.0`)])),
      );
      await fill(
        space,
        times(count, (at) => strike(`x${at}`, { name: "lib", range: `<2.${at}.0` })),
      );
      await expectStatus(space, "v0", "withdrawn");
    },
  },
  "clauses of a range": {
    size: 1500,
    async run(space, size) {
      await fill(
        space,
        times(Math.min(1500, 3 * size), (at) => verdict(`v${at}`, [premise("lib", `1.${at}.0`)])),
      );
      await space.append([strike("x", { name: "lib", range: times(size, (at) => `1.${at}.0`).join("||") })]);
      assert.equal((await space.verdicts({ status: "withdrawn" })).length, size);
    },
  },
  "versions of one name": {
    size: 3000,
    async run(space, size) {
      const step = (at) => [
        { type: "version", ...premise("lib", `${at}`) },
        verdict(`v${at}`, [premise("lib", `${at}`)]),
      ];
      await fill(space, times(size, step).flat());
      assert.deepEqual(await space.exposure(), []);
    },
  },
  "edits that are retracted in turn": {
    size: 3000,
    async run(space, size) {
      const edits = times(size, (at) => say(`e${at}`, { supersedes: "m" }));
      await fill(space, [say("m"), ...edits, ...edits.map(({ id }) => strike(`x${id}`, { id })).reverse()]);
      await expectStatus(space, "m", "valid");
      await expectRecall(space);
    },
  },
  "updates of one record": {
    size: 3000,
    async run(space, size) {
      const step = (at) => [say(`m${at}`), record(`r${at}`, `m${at}`, at ? { supersedes: "r0" } : {})];
      await fill(space, times(size, step).flat());
      assert.equal((await space.state({ history: true })).length, size);
      await expectRecall(space);
    },
  },
  "statements that replace one another": {
    size: 3000,
    async run(space, size) {
      const link = (at) => ({ type: "link", between: [`r${at - 1}`, `r${at}`], relation: "replaces" });
      const step = (at) => [say(`m${at}`), record(`r${at}`, `m${at}`), verdict(`v${at}`, [{ id: `r${at}` }])];
      await fill(space, times(size, (at) => [...step(at), ...(at ? [link(at)] : [])]).flat());
      await expectStatus(space, "v0", "withdrawn");
      await expectRecall(space);
    },
  },
  "repeats of one record": {
    size: 3000,
    async run(space, size) {
      const step = (at) => [say(`m${at}`), { type: "repeat", target: { id: "r" }, supports: [{ id: `m${at}` }] }];
      await fill(space, [say("m"), record("r", "m"), verdict("v", [{ id: "m" }]), ...times(size, step).flat()]);
      await expectStatus(space, "v", "valid");
      await expectRecall(space);
    },
  },
  channels: {
    size: 2000,
    writer: true,
    async run(space, size) {
      await fill(
        space,
        times(size, (at) => say(`m${at}`, { channel: `c${at}` })),
      );
      await space.settled();
      await expectRecall(space);
    },
  },
  audiences: {
    size: 2000,
    writer: true,
    async run(space, size) {
      await fill(
        space,
        times(size, (at) => say(`m${at}`, { audience: [`p${at}`] })),
      );
      await space.settled();
      await expectRecall(space, "Lisbon", { viewer: "p7" });
      await expectRecall(space);
    },
  },
  speakers: {
    size: 10_000,
    writer: true,
    async run(space, size) {
      await fill(
        space,
        times(size, (at) => say(`m${at}`, { speaker: `Person ${at}` })),
      );
      await space.settled();
      await expectRecall(space, "Where does Person 7 live?");
    },
  },
  "members of an audience": {
    size: 10_000,
    writer: true,
    async run(space, size) {
      const audience = times(size, (at) => `p${at}`);
      for (let at = 0; at < 5; at++) await space.append([say(`m${at}`, { audience })]);
      await space.settled();
      await expectRecall(space, "Lisbon", { audience });
    },
  },
  "aliases in a chain": {
    size: 5000,
    async run(space, size) {
      const alias = (at) => ({ type: "alias", speaker: `p${at + 1}`, name: at ? `p${at}` : "Ana" });
      await fill(space, [say("m"), ...times(size, alias)]);
      await expectRecall(space);
      assert.equal((await space.messages({ speaker: "Ana" })).length, 1);
    },
  },
  "replies in a chain": {
    size: 5000,
    async run(space, size) {
      await fill(
        space,
        times(size, (at) => say(`m${at}`, at ? { replyTo: `m${at - 1}` } : {})),
      );
      assert.equal((await space.messages({ thread: `m${size - 1}`, limit: 10 })).length, 10);
      await expectRecall(space);
    },
  },
  "uses of one name in a question": {
    size: 4000,
    async run(space, size) {
      await fill(
        space,
        times(100, (at) => say(`m${at}`, { speaker: at % 2 ? "Ana" : "Bo" })),
      );
      await expectRecall(space, "Ana ".repeat(size));
    },
  },
  "names in a question": {
    size: 2000,
    async run(space, size) {
      await fill(
        space,
        times(size, (at) => say(`m${at}`, { speaker: `P${at}` })),
      );
      await expectRecall(space, `Lisbon ${times(size, (at) => `P${at}`).join(", ")}`);
    },
  },
  "dates in a question": {
    size: 1000,
    async run(space, size) {
      await fill(
        space,
        times(100, (at) => say(`m${at}`)),
      );
      await space.recall("on 3 May 2021 ".repeat(size));
      await expectRecall(space);
    },
  },
  "characters of a message": {
    size: 500_000,
    writer: true,
    async run(space, size) {
      const units = ["Lisbon ", "a", " ", "I live in Lisbon. ", "\n..", "1,", "é"];
      for (const [at, unit] of units.entries()) {
        await space.append([
          say(`m${at}`, { text: `Lisbon ${unit.repeat(Math.floor(size / Buffer.byteLength(unit)))}.` }),
        ]);
      }
      await space.settled();
      await expectRecall(space);
    },
  },
  "verdicts that expire": {
    size: 5000,
    async run(space, size) {
      await fill(
        space,
        times(size, (at) => verdict(`v${at}`, [premise("a")], { expiresAt: "2020-01-01T00:00:00Z" })),
      );
      await expectStatus(space, `v${size - 1}`, "withdrawn");
    },
  },
  "verdicts on private messages": {
    size: 4000,
    async run(space, size) {
      const count = Math.min(400, size);
      await fill(
        space,
        times(count, (at) => say(`m${at}`, { audience: [`p${at}`] })),
      );
      await space.append([
        verdict(
          "v",
          times(count, (at) => ({ id: `m${at}` })),
        ),
      ]);
      await fill(
        space,
        times(size, (at) => verdict(`v${at}`, [{ id: "v" }, { id: `m${at % count}` }])),
      );
      assert.equal((await space.verdicts({ viewer: "Ana" })).length, size + 1);
    },
  },
};
