// Fits the weights by which `excerpts` knows a sentence that takes something back.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { piecesOf, sentencesOf } from "../../packages/certify/src/compress/excerpts/pieces.js";
import { featuresOf } from "../../packages/certify/src/compress/excerpts/retraction.js";
import { seededRandom, shuffled } from "../../packages/eval/src/statistics.js";
import { loadCorpus } from "../../packages/training/src/corpus/load.js";
import { linksOf } from "../../packages/training/src/corpus/trajectory.js";

const DATA = "packages/training/data";
const WEIGHTS = "packages/certify/src/compress/excerpts/learnt/retraction.json";
const [EPOCHS, RATE, DECAY] = [12, 0.2, 0.02];
/** An unlabelled sentence of a chat counts for less, since some of them do take something back. */
const CHAT_WEIGHT = 0.4;
const SMALLEST = 0.08;

interface Example {
  features: string[];
  label: number;
  weight: number;
}

function examplesOf(text: string, label: number, weight: number): Example[] {
  const sentences = sentencesOf(piecesOf(text.replaceAll("\n", "\\n")));
  const texts = sentences.map((pieces) => pieces.map((piece) => piece.text).join(" "));
  return (label === 1 ? [texts.join(" ")] : texts).map((each) => ({ features: featuresOf(each), label, weight }));
}

function written(): Example[] {
  const folder = join(DATA, "retractions");
  const lines = readdirSync(folder)
    .sort()
    .flatMap((file) => readFileSync(join(folder, file), "utf8").trim().split("\n"));
  return lines.flatMap((line) => examplesOf(line.slice(2), Number(line.startsWith("+")), 1));
}

/** The messages of the Writer's chats that change nothing and are no joke. */
function ordinary(): Example[] {
  const chats = loadCorpus([DATA], { parts: ["train"], only: /^(?!social|irc|traces|plain)/ });
  return chats.flatMap(({ messages, labels, traps = [] }) => {
    const changes = labels.filter((label) => linksOf(label).some(({ how }) => how !== "repeat" && how !== "resembles"));
    const unsure = new Set([...changes.flatMap(({ supports }) => supports), ...traps.map(({ message }) => message)]);
    return messages.flatMap(({ id, text }) => (unsure.has(id) ? [] : examplesOf(text, 0, CHAT_WEIGHT)));
  });
}

/** By AdaGrad, on the features that occur more than once. */
function fit(examples: readonly Example[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const feature of examples.flatMap(({ features }) => features))
    counts.set(feature, (counts.get(feature) ?? 0) + 1);
  const cells = new Map([...counts].flatMap(([name, count]) => (count > 1 ? [[name, { value: 0, squares: 1 }]] : [])));
  const rows = examples.map((each) => ({ ...each, cells: each.features.flatMap((name) => cells.get(name) ?? []) }));
  const random = seededRandom(1);
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    for (const row of shuffled(rows, random)) {
      const odds = row.cells.reduce((sum, { value }) => sum + value, 0);
      const error = row.weight * (1 / (1 + Math.exp(-odds)) - row.label);
      for (const cell of row.cells) {
        const gradient = error + DECAY * cell.value;
        cell.squares += gradient ** 2;
        cell.value -= (RATE * gradient) / Math.sqrt(cell.squares);
      }
    }
  }
  return new Map([...cells].map(([name, { value }]) => [name, value]));
}

const weights = [...fit([...written(), ...ordinary()])].filter(([, value]) => Math.abs(value) >= SMALLEST);
const rounded = weights.map(([name, value]) => [name, Number(value.toFixed(2))]);
writeFileSync(WEIGHTS, `${JSON.stringify(Object.fromEntries(rounded.sort()))}\n`);
console.log(`Wrote ${rounded.length} weights to ${WEIGHTS}.`);
