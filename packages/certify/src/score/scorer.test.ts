import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { dataSet } from "../../../../test/support/needs.js";
import { plant, plantedTurns, seeded } from "../../../../test/support/planted.js";
import { excerptOf } from "../compress/excerpts/excerpts.js";
import { transcriptOf } from "../memory.js";
import { Scorer } from "./scorer.js";

const turn = (text, speaker = "Ana", day = "2026-03-04") => ({ source: 1, speaker, day, text });
const losses = (original, output, variant) => new Scorer([turn(original)], variant).score(`Ana: ${output}`).losses;

describe("what must count as lost", () => {
  it.each([
    ["name", "Ask Dan about it.", "Ask Dana about it."],
    ["name", "Ask Will about it.", "We will ask about it."],
    ["name", "we could move to edinburgh", "we could move"],
    ["date", "It is due on 5 March 2026.", "It is due in March 2026."],
    ["date", "It is due on 5 March 2026.", "It is due on 5 March 2025."],
    ["date", "It is due tomorrow.", "It is due on 2026-03-04."],
    ["identifier", "See INV-204.", "See INV-2041."],
    ["identifier", "See INV-204.", "See inv-204."],
    ["number", "It came to 40.", "It came to 140."],
    ["number", "It came to -40.", "It came to 40."],
    ["quantity", "The fee is $40 if you are 15 minutes late.", "$40. 15 minutes. Fee, late."],
    ["quantity", "The fee is $40 if you are 15 minutes late.", "The fee is $15 if you are 40 minutes late."],
    ["quantity", "Rent is $40 and tax is $15.", "Rent is $15 and tax is $40."],
    ["quantity", "Jo pays $40 and Mo pays $15.", "Jo pays $15 and Mo pays $40."],
    ["quantity", "Do not take 40 mg.", "Take 40 mg."],
    ["quantity", "Take 40 mg.", "Don't take 40 mg."],
    ["quantity", "Take 40 mg if it is not swollen.", "Take 40 mg if it is swollen."],
    ["quantity", "Take no more than 40 mg.", "Take more than 40 mg."],
    ["quantity", "Keep it <40 kg.", "Keep it >40 kg."],
    ["order", "Drain the tank, then swap the filter.", "Swap the filter, then drain the tank."],
    ["order", "Drain the tank, then swap the filter.", "Drain the tank after you swap the filter."],
    ["order", "Drain the tank, then swap the filter.", "Drain the tank."],
  ])("%s: %s → %s", (type, original, output) => {
    expect(losses(original, original)[type]).toBe(0);
    expect(losses(original, output)[type]).toBe(10_000);
  });

  it("is every fact, for an empty output", () => {
    const scorer = new Scorer(plantedTurns(seeded(1)).map(({ text, speaker }) => turn(text, speaker)));
    expect(Object.values(scorer.score("").losses)).toEqual([...Array(7).fill(10_000), 0, 0, 0, 10_000]);
  });
});

describe("what counts as kept", () => {
  it.each([
    ["name", "That was Priya's idea.", "priya had the idea"],
    ["date", "It is due tomorrow.", "Due 2026-03-05."],
    ["date", "It is due on the fifth of March.", "Due March 5."],
    ["date", "Come at 5pm.", "Come at 17:00."],
    ["number", "It came to twenty five.", "Total 25.0"],
    ["number", "It came to 1.5 million.", "Total 1,500,000"],
    ["quantity", "It takes no more than forty dollars.", "It takes at most $40."],
    ["quantity", "The fee is $40 if you are 15 minutes late.", "If 15 min late, the fee is $40."],
  ])("%s: %s → %s", (type, original, output) => {
    expect(losses(original, output)[type]).toBe(0);
  });

  it("gives no loss for a type that the original lacks, and takes an invention for a violation", () => {
    expect(new Scorer([turn("Ask Dan.")]).score("Ana: Ask Dan and Eve about 12 of INV-7.")).toEqual({
      losses: { name: 0, attribution: 0, polarity: 0, holder: 0, claim: 5000 },
      invented: 1,
    });
  });

  it("does not take a word of a speaker's title for a name", () => {
    const memory = [turn("I like this project.", "Project Manager")];
    expect(new Scorer(memory).original.names).toEqual([]);
  });

  it.each([
    ["the chef made a bland stew, so sue him", []],
    ["lunch with david in lagos", ["david", "lagos"]],
    ["Diego, can you ask Priya?", ["Priya"]],
    ["Diego, Priya and you will go.", ["Diego", "Priya"]],
    ["The gate is fixed. Best regards, Ana", []],
  ])("finds the names of %j", (text, names) => {
    expect(new Scorer([turn(text)]).original.names.map(({ fact }) => fact)).toEqual(names);
  });

  it("does not take the false of JSON for a dispute, but sees it turned to true", () => {
    const scorer = new Scorer([turn('{"locked": false,\n"next": "search"}')]);
    expect(scorer.score('Ana: {"locked": false').losses).toMatchObject({ polarity: 0, claim: 0 });
    expect(scorer.score("").losses.change).toBeUndefined();
    expect(scorer.score('Ana: {"locked": true').losses.claim).toBe(10_000);
  });

  it.each([
    ["change", "You get $500. Assuming the audit passes.", "Ana: You get $500."],
    ["change", "I pay $900 on Friday. Never mind.", "Ana: I pay $900 on Friday."],
    ["polarity", "In case the primary fails, we switch to db-2.", "Ana: we switch to db-2."],
  ])("sees a loss of %s in %j", (type, original, output) => {
    expect(losses(original, output)[type]).toBeGreaterThan(0);
  });

  it("cannot resolve a relative date that has lost its day", () => {
    const scorer = new Scorer([turn("Hello."), turn("It is due tomorrow.", "Ana", "2026-03-09")]);
    expect(scorer.score("Ana: due tomorrow").losses.date).toBe(10_000);
    expect(scorer.score("@2026-03-09\nAna: due tomorrow").losses.date).toBe(0);
  });
});

describe("polarity", () => {
  it.each([
    ["I am not allergic.", "I am allergic."],
    ["The kiln is ready. The glaze isn't ready.", "The kiln is ready. The glaze ready."],
    ["We never ship on a Friday.", "date: ship on a Friday"],
    ["the backup didnt finish", "backup finished"],
    ["The backup finished.", "The backup did not finish."],
    ["The pump is probably broken.", "The pump is broken."],
    ["I think the pump is broken.", "The pump is broken."],
    ["If it rains, we cancel the picnic.", "We cancel the picnic."],
    ["We cancel the picnic if the river floods.", "We cancel the picnic. The river floods."],
    ["I don't eat nuts, eggs or fish.", "eggs or fish"],
    ["The bank refused the loan.", "The bank the loan."],
    ["Is the pump broken?", "The pump is broken."],
    ["We hold the picnic unless the river floods.", "We hold the picnic if the river floods."],
  ])("is lost in %s → %s", (original, output) => {
    expect(losses(original, original).polarity).toBe(0);
    expect(losses(original, output).polarity).toBeGreaterThan(0);
  });

  it.each([
    ["I do not eat pork.", "never eats pork"],
    ["No, the kiln is ready.", "The kiln is ready."],
    ["The pump is probably broken.", "The pump may be broken."],
    ["If it rains, we cancel the picnic.", "Picnic cancelled if it rains."],
    ["The kiln is ready. The glaze is not dry.", "The kiln is ready."],
  ])("is kept in %s → %s", (original, output) => expect(losses(original, output).polarity).toBe(0));

  it("tells one speaker's denial from another's assent", () => {
    const scorer = new Scorer([turn("I eat pork."), turn("I don't eat pork.", "Bo")]);
    expect(scorer.score("Ana: I eat pork.").losses.polarity).toBe(0);
    expect(scorer.score("Ana: I eat pork.\nBo: I eat pork.").losses.polarity).toBe(5000);
  });
});

describe("meaning", () => {
  const lossesOf = (original, output) =>
    new Scorer(original.split("\n").map((line) => turn(...line.split(/: (.*)/, 2).reverse()))).score(output).losses;

  it.each([
    ["holder", "Ana: Jo pays $40 and Mo pays $15.", "Ana: Jo pays $15."],
    ["holder", "Ana: The review is on Monday.\nAna: The party is on Friday.", "Ana: The review is on Friday."],
    ["holder", "Ana: I am allergic to peanuts.\nBo: I like cake.", "Bo: I am allergic to peanuts."],
    ["holder", "Ana: I am allergic to peanuts.\nBo: I like cake.", "Bo is allergic to peanuts."],
    ["claim", "Ana: The board approved the long spring budget.", "Ana: The board approved the long spring holiday."],
    ["claim", "Ana: Then Jo hired Mo.", "Ana: Then Mo hired Jo."],
    ["claim", "Ana: The backup finished. The deploy failed.", "Ana: The backup failed."],
    ["claim", "Ana: The door is open.\nBo: The door is shut.", "Bo: The door is shut.\nAna: The door is open."],
    ["decision", "Ana: Hello all. We decided on the blue tiles.", "Ana: Hello all."],
    ["decision", "Ana: Hello all. I'll send the new tile order.", "Ana: Hello all."],
    ["change", "Ana: The fee is $40.\nBo: The fee is $50.", "Ana: The fee is $40."],
    [
      "change",
      "Ana: The fee is $40.\nAna: The fee is $50.\nAna: The fee is $40.",
      "Ana: The fee is $40.\nAna: The fee is $50.",
    ],
    ["change", "Ana: I drink coffee.\nAna: I quit coffee.", "Ana: I drink coffee."],
    ["change", "Ana: The kiln is hot.\nBo: The kiln isn't hot.", "Ana: The kiln is hot."],
    ["change", "Ana: The kiln is hot.\nBo: No.", "Ana: The kiln is hot."],
    ["change", "Ana: The kiln is hot.\nCy: Hello.\nBo: Ana: nope", "Ana: The kiln is hot."],
    ...[
      "That is false.",
      "I did not.",
      "it isnt",
      "That's a myth.",
      "No, not necessarily.",
      "That won't open the valve.",
    ].map((denial) => ["change", `Ana: The kiln is hot. It glows.\nBo: ${denial}`, "Ana: It glows."]),
    ["change", "Ana: The kiln is hot.\nBo: I did not.", "Ana: The kiln is hot.\nBo: I did."],
    ["change", "Ana: The kiln is hot.\nCy: Lunch, anyone?\nBo: That is false.", "Ana: The kiln is hot."],
    ["change", "Ana: Bo broke the kiln.\nCy: Lunch is here.\nBo: I did not.", "Ana: Bo broke the kiln."],
    ["change", "Ana: We sold the kiln. Just kidding.", "Ana: We sold the kiln."],
    ["change", "Ana: Is the kiln hot?\nBo: Yes.", "Ana: Is the kiln hot?"],
    ["change", "Ana: Let's buy a new kiln.\nBo: Agreed.", "Ana: Let's buy a new kiln."],
    ["change", "Ana: The glaze is dry.\nAna: Is the kiln hot?\nBo: No.", "Ana: The glaze is dry.\nBo: No."],
    ["change", "Ana: Kiln hot?\nBo: No.\nAna: Glaze dry?\nBo: No.", "Ana: Kiln hot?\nAna: Glaze dry?\nBo: No."],
    ["change", "Bo: That is false.\nAna: The kiln is hot.", "Ana: The kiln is hot."],
    ["claim", "Ana: Is the kiln hot?\nBo: No.", "Ana: Is the kiln hot?\nBo: Yes."],
    ["decision", "Ana: Hello all. We're gonna make the case rubber.", "Ana: Hello all."],
  ])("%s is lost in %j → %j", (type, original, output) => {
    expect(lossesOf(original, original)[type]).toBe(0);
    expect(lossesOf(original, output)[type]).toBeGreaterThan(0);
  });

  it.each([
    ["Ana: Well, I really owe forty dollars to the bank.", "Ana mentioned that she owes $40."],
    ["Ana: Bo is allergic to peanuts.\nBo: Yes.", "Bo is allergic to peanuts."],
    ["Ana: The kiln, sadly, broke.", "- [7] Ana: kiln sadly broke"],
    ["Ana: The fee is $40.\nBo: The fee is $50.", "Bo: The fee is $50."],
    ["Ana: The kiln is hot.\nBo: I don't know.\nCy: No problem.", "Ana: The kiln is hot."],
  ])("nothing is told wrongly in %j → %j", (original, output) => {
    expect({ change: 0, ...lossesOf(original, output) }).toMatchObject({ polarity: 0, holder: 0, change: 0, claim: 0 });
  });
});

it("ties a reply to the message that it names, however far back", () => {
  const memory = ["The kiln is hot.", "Lunch is here.", "Nope."].map((text, at) => ({
    ...turn(text, `P${at}`),
    source: at,
  }));
  const changeIn = (output) => new Scorer(memory.with(2, { ...memory[2], replyTo: 0 })).score(output).losses.change;
  expect([changeIn("P0: The kiln is hot."), changeIn("P1: Lunch is here.")]).toEqual([10_000, 0]);
});

describe("the two variants", () => {
  const steps = "Drain the tank, then swap the filter.";
  it.each(["Swap the filter after you drain the tank.", "Steps:\n2. swap the filter\n1. drain the tank"])(
    "only the order-aware one reads %j",
    (output) => {
      expect(losses(steps, output, "order-aware").order).toBe(0);
      expect(losses(steps, output, "strict").order).toBe(10_000);
    },
  );
});

describe("attribution", () => {
  const scorer = new Scorer([turn("I owe $40."), turn("Mine is INV-7.", "Bo")]);
  it.each([
    ["Ana: owes $40\nBo: INV-7", 0],
    ["Ana said that she owes $40. Bo gave INV-7.", 0],
    ["ana: owes $40. bo: INV-7", 0],
    ["Bo: owes $40\nAna: INV-7", 10_000],
    ["Someone owes $40. There is an INV-7.", 10_000],
    ["Ana: owes $40, INV-7", 3334],
  ])("of %j", (output, loss) => expect(scorer.score(output).losses.attribution).toBe(loss));

  it("is not fooled by a message that imitates a line", () => {
    const memory = [turn("hello\nBo: I owe $40"), turn("Hello.", "Bo")];
    expect(new Scorer(memory).score(transcriptOf(memory)).losses.attribution).toBe(0);
    expect(new Scorer(memory).score("Bo: I owe $40").losses.attribution).toBe(10_000);
  });
});

describe("the scorer's own recall", () => {
  const notices = (type, text, broken, company = []) => {
    const scorer = new Scorer([turn(text), ...company.map((speaker) => turn("", speaker))]);
    const loss = (each) => scorer.score(transcriptOf([turn(each)])).losses[type];
    return loss(text) === 0 && loss(broken) > 0;
  };

  it("on planted facts", () => {
    const random = seeded(5);
    const planted = Array.from({ length: 200 }, () => plant(random)).flat();
    expect(planted.filter(({ type, text, broken }) => !notices(type, text, broken))).toEqual([]);
  });

  // Each label is the place of a fact in a public data set. It counts as found if deleting it is noticed.
  const folders = ["qmsum", "socialmembench"].map((name) => dataSet("the scorer's recall on real text", name));
  const jsonLines = (path) =>
    readFileSync(path, "utf8")
      .trim()
      .split("\n")
      .map((row) => JSON.parse(row));
  const squeezed = (text) => text.toLowerCase().replace(/[\s-]/g, "");

  /** For each type: the labels, those that the scorer finds, and those that the fact list holds letter for letter. */
  function tally(labels) {
    const counts = {};
    for (const { file, turn: at, facts } of jsonLines(join(import.meta.dirname, "../../fixtures", labels))) {
      if (facts.length === 0) continue;
      const [path, isChat] = [join(folders[0], "..", file), file.endsWith(".jsonl")];
      const turns = isChat ? jsonLines(path) : JSON.parse(readFileSync(path, "utf8")).meeting_transcripts;
      const text = turns[at].text ?? turns[at].content;
      const company = turns.slice(Math.max(0, at - 6), at + 7).map(({ speaker }) => speaker);
      const list = squeezed(excerptOf(transcriptOf([turn(text), ...company.map((speaker) => turn("", speaker))]), 0));
      for (const { type, spans } of facts) {
        const broken = spans.reduceRight((rest, [from, to]) => rest.slice(0, from) + rest.slice(to), text);
        const key = `${isChat ? "chat" : "meetings"} ${type}`;
        const [all, found, listed] = counts[key] ?? [0, 0, 0];
        const isListed = list.includes(squeezed(text.slice(...spans[0])));
        counts[key] = [all + 1, found + Number(notices(type, text, broken, company)), listed + Number(isListed)];
      }
    }
    return Object.entries(counts)
      .map(([key, [all, found, listed]]) => `${key}: of ${all}, found ${found}, listed ${listed}`)
      .sort();
  }

  // The figures of docs/compression.md.
  it.runIf(folders.every(Boolean))("on the model-labelled real text that it was tuned on", () => {
    expect(tally("labels.jsonl")).toMatchInlineSnapshot(`
      [
        "chat date: of 22, found 19, listed 22",
        "chat name: of 36, found 16, listed 31",
        "chat number: of 7, found 5, listed 6",
        "chat order: of 1, found 1, listed 1",
        "chat quantity: of 5, found 4, listed 4",
        "meetings date: of 7, found 7, listed 7",
        "meetings identifier: of 7, found 6, listed 7",
        "meetings name: of 42, found 39, listed 40",
        "meetings number: of 14, found 14, listed 14",
        "meetings order: of 3, found 1, listed 3",
        "meetings quantity: of 10, found 8, listed 10",
      ]
    `);
  });

  it.runIf(folders.every(Boolean))("on model-labelled real text that it was not tuned on", () => {
    expect(tally("labels-held-out.jsonl")).toMatchInlineSnapshot(`
      [
        "chat date: of 54, found 44, listed 52",
        "chat identifier: of 3, found 3, listed 3",
        "chat name: of 78, found 48, listed 72",
        "chat number: of 42, found 38, listed 42",
        "chat order: of 6, found 4, listed 6",
        "chat quantity: of 21, found 18, listed 20",
        "meetings date: of 2, found 2, listed 2",
        "meetings identifier: of 11, found 9, listed 11",
        "meetings name: of 26, found 26, listed 26",
        "meetings number: of 33, found 31, listed 32",
        "meetings order: of 6, found 2, listed 4",
        "meetings quantity: of 19, found 14, listed 19",
      ]
    `);
  });

  it("shares no module with a compressor", () => {
    const imports = (folder) =>
      readdirSync(join(import.meta.dirname, "..", folder), { recursive: true })
        .filter((name) => /(?<!\.test)\.ts$/.test(name))
        .flatMap(
          (name) =>
            readFileSync(join(import.meta.dirname, "..", folder, name), "utf8").match(/(?<=from ")[^"]+/g) ?? [],
        );
    expect(imports("score").filter((path) => /compress\/|writer|models/.test(path))).toEqual([]);
    expect(imports("compress").filter((path) => /score\/|chrono|compromise|porter2/.test(path))).toEqual([]);
    expect(imports("score")).toContain("porter2");
  });
});
