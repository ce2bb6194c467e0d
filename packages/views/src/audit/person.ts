import { type Entry, EVENT_TYPES, foldName, type Person, type StoredEvent } from "@minutebook/core";
import { headerAt } from "../ledger/read.js";
import { eventsByType } from "../ledger/tables.js";
import { audiences } from "../people/tables.js";
import type { Lens } from "../runtime/lens.js";
import { runOf } from "../state/authorship.js";
import { messagesBySpeaker } from "../verbatim/tables.js";
import { nameTest } from "./names.js";
import { ownWordsOf } from "./redaction.js";

const AGENT_NAME = /^(?:assistant$|agent:)/;
/** Messages are found by their speaker, and the rest of these keep the space's books. Any other type may be a person's. */
const UNWORDED = ["message", "certificate", "erasure", "policy", "writer_run", "writer_pass"];
const WORDED = EVENT_TYPES.filter((type) => !UNWORDED.includes(type));

/** What is a person's own, and what the engine has made that names them, up to a seq. */
export function eventsOfPerson(lens: Lens, person: Person, through: number): number[] {
  const { view } = lens;
  const said = person.speakers.flatMap((speaker) => [...messagesBySpeaker.forwards(view, [speaker], { through })]);
  const isTheirs = testOf(lens, person);
  const worded = WORDED.flatMap((type) => [...eventsByType.forwards(view, [type], { through })]).filter(({ seq }) => {
    const event = lens.event(lens.entry(seq));
    return event !== undefined && isTheirs(event);
  });
  return [...said, ...worded, ...chatsWithAgents(lens, person, through)].map(({ seq }) => seq);
}

function testOf(lens: Lens, { speakers, names }: Person): (event: StoredEvent) => boolean {
  const isNamedIn = nameTest(names);
  // In prose the letter case must match, or erasing May or Will would take the records of what may or will happen.
  const isSpeltIn = nameTest(names, (text) => text.normalize("NFKC"));
  const folded = new Set(names.map(foldName));
  const isOwn = (id: string | undefined): boolean =>
    id !== undefined && (speakers.length > 0 ? speakers : names).includes(id);
  return (event) => {
    switch (event.type) {
      case "alias":
        return names.includes(event.speaker) || names.includes(event.name);
      case "record":
        if (names.includes(event.owner) || names.includes(event.source)) return true;
        if (folded.has(foldName(event.subject ?? ""))) return true;
        return runOf(lens, event.seq) === undefined ? isOwn(event.actor) : isSpeltIn(event.text);
      case "summary":
        return isSpeltIn(event.text ?? "");
      case "receipt":
        return ownWordsOf(lens, event).some(isNamedIn);
      default:
        return isOwn(event.actor) || (event.type === "invalidation" && (event.noteAudience?.every(isOwn) ?? false));
    }
  };
}

/** The messages and verdicts of every audience that holds the person and no other person. */
function chatsWithAgents(lens: Lens, { speakers, names }: Person, through: number): Entry[] {
  const { view } = lens;
  const own = speakers.length > 0 ? speakers : names;
  const byAudience = new Map<string, Entry[]>();
  for (const type of ["message", "verdict"] as const) {
    for (const { seq } of eventsByType.forwards(view, [type], { through })) {
      const entry = lens.entry(seq);
      const header = type === "verdict" ? headerAt(view, seq) : undefined;
      const audience = header?.type === "verdict" ? header.audienceId : entry.scope[0];
      if (audience === undefined) continue;
      const entries = byAudience.get(audience) ?? [];
      byAudience.set(audience, entries);
      entries.push(entry);
    }
  }
  return [...byAudience].flatMap(([audience, entries]) => {
    const members = view.get(audiences, [audience]) ?? [];
    if (!members.some((member) => own.includes(member))) return [];
    const [other, ...more] = members.filter((member) => !own.includes(member) && !AGENT_NAME.test(member));
    return other === undefined || (more.length === 0 && isAgent(lens, other, entries)) ? entries : [];
  });
}

/**
 * Whether the other member of a chat is an agent, as release 1 stored one: known by its tools, or by the marks that an
 * adapter left. A chat with `byAgent` has people alone as its members. In doubt it is a person, whose words stay.
 */
function isAgent(lens: Lens, member: string, chat: readonly Entry[]): boolean {
  const messages = chat.flatMap((entry) => lens.eventOf("message", entry) ?? []);
  if (messages.some(({ byAgent }) => byAgent)) return false;
  const prompted = new Set(messages.filter(({ id }) => id.startsWith("turn:")).map(({ channel }) => channel));
  return messages.some(({ speaker, kind, channel, audience, metadata }) => {
    if (speaker !== member) return false;
    // An adapter names the user first.
    const isReply = kind === "speech" && prompted.has(channel) && audience?.[1] === member;
    const isReplayed = metadata?.adapter !== undefined && String(metadata.json).includes('"role":"assistant"');
    return kind === "tool_call" || isReply || isReplayed;
  });
}
