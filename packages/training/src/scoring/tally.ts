/** Compares what a Writer wrote with the labels. It goes by the messages that records cite, so any wording will do. */
import { foldName, type RecordRow } from "@minutebook/core";
import { ends, isRepeat, linksOf, placesOf, type Trajectory } from "../corpus/trajectory.js";
import { labelledSentences, mostLike } from "../examples/sentences.js";

export const MEASURES = {
  kept: "Messages with a fact that got a record",
  worthKeeping: "Records drawn from such messages",
  rightOwner: "Of those, with the labelled owner",
  rightKind: "Of those, with the labelled kind",
  followed: "Changes after which the old record is not current",
  linked: "Changes that are linked, surely or in doubt",
  lookAlikesReplaced: "Look-alikes wrongly replaced",
  lost: "Untouched facts that are no longer current",
  doubted: "Untouched facts that are current, but in doubt",
  trapsKept: "Jokes, drafts and suppositions stored",
} as const;

/** For each measure, whether each of its cases is so. */
export type Tally = Record<keyof typeof MEASURES, boolean[]>;

/** `history` is every version of every record. A change whose old value got no record counts as not followed. */
export function tallyOf(trajectory: Trajectory, history: readonly RecordRow[]): Tally {
  const { messages, labels } = trajectory;
  const places = new Map(messages.map(({ id }, place) => [id, place]));
  const sentences = labelledSentences(trajectory);
  const labelPlaces = placesOf(trajectory);
  const cited = (record: RecordRow): number[] => record.supports.map(({ id }) => places.get(id) ?? -1);
  const written = history.map((record) => {
    const saidMs = Date.parse(record.time);
    const place = messages.findLastIndex(({ time }, at) => cited(record).includes(at) && Date.parse(time) === saidMs);
    const own = sentences.filter((each) => each.place === place);
    const quoted = own.filter(({ text }) => record.text.includes(text));
    return { record, place, sentence: quoted.at(-1) ?? mostLike(record.text, own) };
  });
  const recordsOf = (label: number): RecordRow[] =>
    written.filter(({ sentence }) => sentence?.label === label).map(({ record }) => record);
  const isGone = ({ status }: RecordRow): boolean => status !== "current";
  const isDoubted = ({ outdatedBy = [] }: RecordRow): boolean => outdatedBy.length > 0;
  const all = (label: number, test: (record: RecordRow) => boolean): boolean =>
    recordsOf(label).length > 0 && recordsOf(label).every(test);

  const links = labels.flatMap((label, from) => linksOf(label).map((link) => ({ ...link, from })));
  const changed = links.filter(ends).map(({ to }) => to);
  const touched = new Set(links.filter((link) => ends(link) || link.how === "doubts").map(({ to }) => to));
  const firsts = [...labels.entries()].filter(([, label]) => !isRepeat(label)).map(([at]) => at);
  const untouched = firsts.filter((at) => !touched.has(at) && recordsOf(at).length > 0);
  const paired = written.flatMap(({ record, sentence }) => {
    const label = labels[sentence?.label ?? -1];
    return label ? [{ record, label }] : [];
  });
  return {
    kept: [...new Set(firsts.map((at) => labelPlaces[at]))].map((place) =>
      history.some((record) => cited(record).includes(place ?? -1)),
    ),
    worthKeeping: written.map(({ place }) => labelPlaces.includes(place)),
    rightOwner: paired.map(({ record, label }) => foldName(record.owner) === foldName(label.owner)),
    rightKind: paired.flatMap(({ record, label }) => (label.kind ? [record.kind === label.kind] : [])),
    followed: changed.map((to) => all(to, isGone)),
    linked: changed.map((to) => all(to, (record) => isGone(record) || isDoubted(record))),
    lookAlikesReplaced: links
      .filter(({ how }) => how === "resembles")
      .map(({ from, to }) =>
        recordsOf(from).some(({ supersedes }) => recordsOf(to).some(({ id }) => id === supersedes)),
      ),
    lost: untouched.map((at) => all(at, isGone)),
    doubted: untouched.map((at) => all(at, (record) => !isGone(record) && isDoubted(record))),
    trapsKept: sentences
      .filter(({ isTrap }) => isTrap)
      .map((trap) => written.some(({ sentence }) => sentence === trap)),
  };
}
