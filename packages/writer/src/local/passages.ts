/*
 * What the selector reads. Many turns share one passage, so that each is encoded once and still has its context:
 *
 *   [CLS] priya : who has lw - 219 ?   [CLS] dana : me   [CLS] marco : thanks . i'll tell them
 *
 * A token attends to its own turn and the three before it, never to a later one. A long message is several turns.
 */
import { type Sentence, sentencesOf } from "../quoting/sentences.js";
import type { Spoken } from "../quoting/statement.js";
import type { Vocabulary, Word } from "./tokens.js";

const PASSAGE_TOKENS = 256;
const TURN_TOKENS = 112;
const NAME_TOKENS = 4;
export const MASK = "[secret]";

/** Of the turns that a passage repeats as context. */
const CONTEXT = { turns: 3, tokens: 64 } as const;

export interface ReadSentence extends Sentence {
  message: Spoken;
  words: Word[];
}

/** What a token stands for: a word of a sentence, or else the speaker of a message. */
export interface TokenSource {
  message: Spoken;
  sentence?: ReadSentence;
  word?: Word;
}

export interface Passage {
  /** For each token: its id, its position in its turn, the turn's number, and its sentence's, or -1 in a heading. */
  tokens: { ids: number[]; positions: number[]; turns: number[]; sentences: number[] };
  places: TokenSource[];
  sentences: ReadSentence[];
  /** The sentences before this one are context, and are judged in another passage or were judged earlier. */
  firstJudged: number;
}

interface Turn {
  message: Spoken;
  sentences: ReadSentence[];
}

export function passagesOf(messages: readonly Spoken[], earlier: readonly Spoken[], vocabulary: Vocabulary): Passage[] {
  const turnsOf = (list: readonly Spoken[]): Turn[] => list.flatMap((message) => turnsOfMessage(message, vocabulary));
  const before = turnsOf(earlier.slice(-CONTEXT.turns));
  const turns = [...before, ...turnsOf(messages)];
  const passages: Passage[] = [];
  for (let start = before.length; start < turns.length; ) {
    const context = endOf(turns.slice(Math.max(0, start - CONTEXT.turns), start));
    const judged: Turn[] = [];
    let room = PASSAGE_TOKENS - sizeOf(context);
    for (let turn = turns[start]; turn && sizeOf([turn]) <= room; turn = turns[++start]) {
      room -= sizeOf([turn]);
      judged.push(turn);
    }
    passages.push(layOut(context, judged, vocabulary));
  }
  return passages;
}

function turnsOfMessage(message: Spoken, vocabulary: Vocabulary): Turn[] {
  const turns: Turn[] = [];
  let room = 0;
  for (const sentence of sentencesOf(message.text)) {
    const read = { ...sentence, message, words: vocabulary.words(besideSecrets(sentence.text), TURN_TOKENS) };
    const size = tokensIn(read);
    if (size === 0) continue;
    if (size > room) {
      turns.push({ message, sentences: [] });
      room = TURN_TOKENS;
    }
    turns.at(-1)?.sentences.push(read);
    room -= size;
  }
  return turns;
}

/** Blanks the clauses that tell a secret, so that a sentence is judged by what else it says, if it says anything else. */
function besideSecrets(text: string): string {
  if (!text.includes(MASK)) return text;
  const clauses = text.split(/(?=[,;] | (?:and|but|[-–—]) )/);
  const rest = clauses.map((clause) => (clause.includes(MASK) ? " ".repeat(clause.length) : clause)).join("");
  return rest.trim() ? rest : text;
}

/** The last sentences of some turns: as many as fit the context, and at least one. */
function endOf(turns: readonly Turn[]): Turn[] {
  const kept: Turn[] = [];
  let room: number = CONTEXT.tokens;
  for (const { message, sentences } of turns.toReversed()) {
    const fitting: ReadSentence[] = [];
    for (const sentence of sentences.toReversed()) {
      room -= tokensIn(sentence);
      if (room < 0 && kept.length + fitting.length > 0) break;
      fitting.unshift(sentence);
    }
    if (fitting.length > 0) kept.unshift({ message, sentences: fitting });
    room -= NAME_TOKENS + 2;
  }
  return kept;
}

function layOut(context: readonly Turn[], judged: readonly Turn[], vocabulary: Vocabulary): Passage {
  const tokens: Passage["tokens"] = { ids: [], positions: [], turns: [], sentences: [] };
  const places: TokenSource[] = [];
  const sentences: ReadSentence[] = [];
  for (const [turn, { message, sentences: said }] of [...context, ...judged].entries()) {
    const first = places.length;
    const add = (ids: readonly number[], sentence: number, place: TokenSource): void => {
      for (const id of ids) {
        tokens.ids.push(id);
        tokens.positions.push(places.length - first);
        tokens.turns.push(turn);
        tokens.sentences.push(sentence);
        places.push(place);
      }
    };
    const name = vocabulary.ids(message.speakerName ?? message.speaker, NAME_TOKENS);
    add([vocabulary.start, ...name, ...vocabulary.ids(":", 1)], -1, { message });
    for (const sentence of said) {
      for (const word of sentence.words) add(word.ids, sentences.length, { message, sentence, word });
      sentences.push(sentence);
    }
  }
  return { tokens, places, sentences, firstJudged: context.flatMap((turn) => turn.sentences).length };
}

function tokensIn({ words }: ReadSentence): number {
  return words.reduce((sum, { ids }) => sum + ids.length, 0);
}

function sizeOf(turns: readonly Turn[]): number {
  return turns.reduce(
    (sum, turn) => turn.sentences.reduce((own, each) => own + tokensIn(each), sum + NAME_TOKENS + 2),
    0,
  );
}
