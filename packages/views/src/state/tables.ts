import { bodyDigest, foldStatement, type RecordKind } from "@minutebook/core";
import { Series } from "../runtime/series.js";

export const recordsByOwner = new Series<[owner: string]>(80);
export const recordsBySource = new Series<[source: string]>(82);
export const recordsByMatter = new Series<[owner: string, matter: string]>(84);
export const verdictsBySubject = new Series<[subject: string]>(86);
export const recordsByKind = new Series<[kind: RecordKind]>(200);
/** By the `keyOfWords` of the subjects that they state. The value is the first record of the family. */
export const recordsBySubject = new Series<[words: string]>(202);
export type InheritedField = "subject" | "due";
/** The versions that state a field, which later ones may inherit. */
export const recordsStating = new Series<[family: number, field: InheritedField]>(242);
/** By the `keyOfWords` of their texts. */
export const recordsByWording = new Series<[words: string]>(204);
/** Records that were struck as wrong, by the `keyOfWords` of their texts and of the messages that stated them. */
export const struckWordings = new Series<[words: string]>(206);

/** The sorts of record that a brief keeps apart. `closed` is for commitments that are done or dropped. */
export type Shelf = Exclude<RecordKind, "decision"> | "closed";
/** By a person, `GROUP`, or the `keyOfWords` of a subject. The value is the first record of the family. */
export const recordsByShelf = new Series<[name: string, shelf: Shelf]>(240);

/** Equal for texts that differ only in case, spacing or a closing full stop. */
export function keyOfWords(text: string): string {
  return bodyDigest(foldStatement(text)).slice(0, 16);
}
