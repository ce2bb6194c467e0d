import type { Document } from "@minutebook/eval";
import type { Trajectory } from "../corpus/trajectory.js";
import type { WriterScore } from "./score.js";
import { MEASURES } from "./tally.js";

export function describeScores(scores: readonly WriterScore[], corpus: readonly Trajectory[]): Document {
  const total = (field: "messages" | "labels"): string =>
    `${field}: ${corpus.reduce((sum, each) => sum + each[field].length, 0)}`;
  return {
    title: `Conversations: ${corpus.length}, ${total("messages")}, ${total("labels")}`,
    summary: [],
    sections: scores.map(({ name, groups }) => ({
      title: name,
      rows: [
        ["", ...groups.map((group) => group.name)],
        ...Object.entries(MEASURES).map(([measure, title]) => [
          title,
          ...groups.map(({ measures }) => {
            const { count = 0, of = 0 } = measures[measure] ?? {};
            return of > 0 ? `${Math.round((100 * count) / of)}% of ${of}` : "–";
          }),
        ]),
      ],
    })),
  };
}
