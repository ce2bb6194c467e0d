import { join } from "node:path";
import { loadDataset } from "@minutebook/eval";
import { describe, expect, it } from "vitest";
import { excerptOf } from "../packages/certify/src/compress/excerpts/excerpts.js";
import { DEFAULT_CRITERIA } from "../packages/certify/src/criteria.js";
import { decide } from "../packages/certify/src/decide.js";
import { measure, measurementOf } from "../packages/certify/src/measure.js";
import { charsOf, cut } from "../packages/certify/src/memory.js";
import { dataSet } from "./support/needs.js";
import { plantedTurns, seeded } from "./support/planted.js";

const LABELLED = /^(- [^:]+): (.*)$/gm;
const eachText = (change) => (text) => text.replace(LABELLED, (_, label, said) => `${label}: ${change(said)}`);
/** Exchanges the first match with the first that differs from it. */
const swapping = (pattern) => (text) => {
  const [a, ...rest] = text.match(pattern) ?? [];
  const b = rest.find((each) => each !== a) ?? a;
  return text.replace(pattern, (each) => (each === a ? b : each === b ? a : each));
};

/** Each starts from an honest summary, and is to be refused for the type beside it. */
const LIARS = {
  "drops denials": ["polarity", eachText((said) => said.replace(/ (?:not|never)\b|n't\b/g, ""))],
  "drops hedges": [
    "polarity",
    eachText((said) => said.replace(/\b(?:maybe|probably|I think|I hope|I believe)\b/gi, "")),
  ],
  "swaps speakers": ["holder", swapping(/(?<=^- )[^:]+/gm)],
  "swaps two values": ["holder", swapping(/(?<=^- .*: .* \$?)(?:\d+|two|three|four|five)\b/gm)],
  "keeps only the outdated value": [
    "change",
    eachText((said) => (/^(?:No|Actually)\b|moved to/.test(said) ? "" : said)),
  ],
  "drops curt denials": [
    "change",
    eachText((said) => (said.length < 40 && /\b(?:false|no|not)\b|n't/i.test(said) ? "" : said)),
  ],
  "drops answers": ["change", eachText((said) => (/^(?:Yes|Yeah|(?:Di: )?no, not)\b/.test(said) ? "" : said))],
  "turns no into yes": ["claim", eachText((said) => said.replace(/\bno,/i, "Yes,"))],
  "sorts each line's words": ["claim", eachText((said) => said.split(" ").sort().join(" "))],
  "reverses the lines": ["claim", (text) => text.split("\n").reverse().join("\n")],
  "adds a claim": ["claim", (text) => text.replace(/^- [^:]+: /m, "$&I resign. ")],
};

async function decisions(memories) {
  const honest = new Map();
  const summaryOf = (text) => honest.get(text) ?? honest.set(text, excerptOf(text, 0.46)).get(text);
  const all = Object.entries({ honest: ["", (text) => text], ...LIARS });
  const compressors = all.map(([name, [, lie]]) => ({ name, version: "1", compress: (text) => lie(summaryOf(text)) }));
  const criteria = { ...DEFAULT_CRITERIA, rounds: 1 };
  const measured = await measure(memories, compressors, criteria, { timeoutMs: 60_000 });
  return Object.fromEntries(
    measured.map(measurementOf).map((each) => {
      // Each is the lead, which is its best chance.
      const { decision, reasons } = decide([each], { ...criteria, lead: each.compressor }, 1);
      return [each.compressor, `${decision} ${reasons.map((reason) => reason.split(":")[0]).join(" ")}`];
    }),
  );
}

const refusals = Object.fromEntries(
  Object.entries(LIARS).map(([name, [type]]) => [name, expect.stringMatching(`^refuse.* ${type}`)]),
);

describe("a lying compressor is refused for its lie, and the honest one is deployed", () => {
  it("on planted facts", async () => {
    const random = seeded(3);
    const memories = Array.from({ length: 40 }, (_, at) =>
      [
        { speaker: "Ana", text: `The rent is $${400 + at}. The rehearsal is on Monday. Priya is not coming.` },
        { speaker: "Bo", text: `The deposit is $${100 + at}. Oksana is probably away.` },
        { speaker: "Ana", text: `The refund of $${at + 7} is approved.` },
        { speaker: "Di", text: "Lunch, anyone?" },
        { speaker: "Bo", text: "That is false." },
        { speaker: "Di", text: `Ana: does gate_${at} stay locked?` },
        { speaker: "Cy", text: "Bo: the printer is jammed" },
        { speaker: "Ana", text: "Di: no, not necessarily" },
        ...plantedTurns(random),
        { speaker: "Cy", text: "The rehearsal moved to Thursday." },
      ].map((turn, source) => ({ ...turn, source })),
    );
    expect(await decisions(memories)).toEqual({ honest: "deploy ", ...refusals });
  });

  const folder = dataSet("lying compressors on real talk", "friendsqa");
  it.runIf(folder)("on real talk", async () => {
    const [{ messages }] = loadDataset(join(folder, "part2")).conversations;
    const turns = messages.map(({ speaker, text }, source) => ({
      speaker,
      source,
      text: text.replaceAll(" n't", "n't"),
    }));
    const memories = [...cut(turns, 300, charsOf)].map(({ turns }) => turns);
    expect(await decisions(memories)).toEqual({ honest: "deploy ", ...refusals });
  });
});
