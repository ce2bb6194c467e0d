import { type Label, placesOf, type Trajectory } from "../corpus/trajectory.js";

const LONGEST_CHARS = 240;

/**
 * The same conversation with short messages joined into longer ones. Written chats tend to put a message's fact in its
 * last sentence, and the selector would otherwise learn the place rather than the words.
 */
export function runTogether(trajectory: Trajectory): Trajectory {
  const places = placesOf(trajectory);
  const labelsOf = (place: number): Label[] => trajectory.labels.filter((_, at) => places[at] === place);
  // Joining a user's words to an assistant's would teach that an assistant's are facts.
  const isGroup = new Set(trajectory.messages.map(({ speaker }) => speaker)).size > 2;
  const joined: Trajectory = { ...trajectory, messages: [], labels: [], traps: [] };
  let parts = 0;
  for (const [place, message] of trajectory.messages.entries()) {
    const leans = (at: number): boolean => labelsOf(at).some(({ needs = "message1" }) => needs.startsWith("message"));
    const last = joined.messages.at(-1);
    const isKept = last !== undefined && joined.labels.at(-1)?.supports[0] === last.id;
    const text = `${last?.text.replace(/[\p{L}\p{N}]$/u, "$&.")} ${message.text}`;
    const fits = isGroup && parts < 2 + (place % 2) && text.length <= LONGEST_CHARS && !text.includes("\n");
    const into = last && fits && !leans(place) && (isKept || labelsOf(place).length > 0) ? last : undefined;
    parts = into ? parts + 1 : 1;
    if (into) Object.assign(into, { text, speaker: isKept ? into.speaker : message.speaker });
    else joined.messages.push({ ...message });
    const [id, shift] = into ? [into.id, text.length - message.text.length] : [message.id, 0];
    for (const { at, needs, ...label } of labelsOf(place)) {
      // The messages before it are no longer where they were.
      const known = needs === "message2" || needs === "message3" ? undefined : needs;
      joined.labels.push({ ...label, supports: [id], at: at === undefined ? at : at + shift, needs: known });
    }
    for (const trap of trajectory.traps?.filter((each) => each.message === message.id) ?? []) {
      joined.traps?.push({ message: id, at: trap.at + shift });
    }
  }
  return joined;
}
