// An agent's side of a private chat repeats what the person told it, so it goes with them. Another person's side stays.
import type { Entry, StoredEventOf } from "@minutebook/core";
import { headerAt } from "../ledger/read.js";
import { eventsByType } from "../ledger/tables.js";
import { audiences } from "../people/tables.js";
import type { Lens } from "../runtime/lens.js";
import { messagesBySpeaker } from "../verbatim/tables.js";

type Message = StoredEventOf<"message">;

/** All that has one audience. */
interface Chat {
  others: string[];
  entries: Entry[];
  messages: Message[];
}

/** Letter case tells "Meta AI" and "HelpBot" from Ai and Talbot. */
const AGENT_NAMES = [
  /^agent:|^(?:ai|agent|bot|model|system|tool|langgraph)$/,
  /^(?:ai )?\S*\b(?:assistant|copilot)$|\b(?:chat-?bot|chat ?gpt)$|^gpt\b|^bot$|[_-]bot$|\[bot\]$|^slackbot$/i,
  /^(?:Meta )?\S*\bAI$|.Bot$|GPT$/,
];
/** People are called so too. A longer name, such as "Claude Dupont" or "Priya at Acme AI", is taken for a person's. */
const SHARED_NAMES = [
  /^(?:claude|gemini|grok|llama|alexa|siri|agent|model)(?:$|[ -](?:\d|(?:code|opus|sonnet|haiku|pro|flash)\b))/i,
  /^\S+ (?:[Aa]ssistant|[Cc]opilot|AI)$/,
];

/**
 * The messages and verdicts of every audience that holds one of `own` and no other person. `named` are known to be
 * agents. In doubt a member is a person, whose words stay and are listed.
 */
export function chatsWithAgents(
  lens: Lens,
  own: readonly string[],
  named: readonly string[],
  through: number,
): Entry[] {
  const chats = chatsOf(lens, own, through);
  const unprompted = speakersUnprompted(chats, own);
  const answering = [...new Set(chats.flatMap(({ others }) => others))].filter((member) => !unprompted.has(member));
  const marked = new Set(answering.filter((member) => isMarkedAnywhere(lens, member, through)));
  const isAgent = (member: string, { messages }: Chat): boolean => {
    const theirs = messages.filter(({ speaker }) => speaker === member);
    const shown = theirs.at(-1)?.speakerName ?? member;
    if (named.includes(member) || AGENT_NAMES.some((name) => name.test(member) || name.test(shown))) return true;
    // A chat that marks its agents has people alone as its members.
    if (messages.some(({ byAgent }) => byAgent)) return false;
    // A person may post through an app now and then.
    if (theirs.length > 0 && theirs.every(({ metadata }) => metadata?.bot === true)) return true;
    if (theirs.some(isMarked) || isAdaptersAgent(member, messages)) return true;
    return marked.has(member) || (!unprompted.has(member) && SHARED_NAMES.some((name) => name.test(shown)));
  };
  return chats.flatMap((chat) => (chat.others.every((other) => isAgent(other, chat)) ? chat.entries : []));
}

function chatsOf(lens: Lens, own: readonly string[], through: number): Chat[] {
  const byAudience = new Map<string, Entry[]>();
  for (const type of ["message", "verdict"] as const) {
    for (const { seq } of eventsByType.forwards(lens.view, [type], { through })) {
      const entry = lens.entry(seq);
      const header = type === "verdict" ? headerAt(lens.view, seq) : undefined;
      const audience = header?.type === "verdict" ? header.audienceId : entry.scope[0];
      if (audience === undefined) continue;
      if (!byAudience.has(audience)) byAudience.set(audience, []);
      byAudience.get(audience)?.push(entry);
    }
  }
  return [...byAudience].flatMap(([audience, entries]) => {
    const members = lens.view.get(audiences, [audience]) ?? [];
    const others = members.filter((member) => !own.includes(member));
    if (others.length === members.length) return [];
    return { others, entries, messages: entries.flatMap((entry) => lens.eventOf("message", entry) ?? []) };
  });
}

/** An assistant speaks once each time that it is spoken to. People open chats, and send one message after another. */
function speakersUnprompted(chats: readonly Chat[], own: readonly string[]): Set<string> {
  const found = new Set<string>();
  const awaitsAnswer = new Map<string | undefined, boolean>();
  const messages = chats.flatMap((chat) => chat.messages).sort((a, b) => a.seq - b.seq);
  for (const { speaker, channel, supersedes, kind = "speech" } of messages) {
    if (supersedes !== undefined || kind !== "speech") continue;
    if (!awaitsAnswer.get(channel)) found.add(speaker);
    awaitsAnswer.set(channel, own.includes(speaker));
  }
  return found;
}

function isMarkedAnywhere(lens: Lens, speaker: string, through: number): boolean {
  const said = [...messagesBySpeaker.forwards(lens.view, [speaker], { through })];
  return said.some(({ seq }) => isMarked(lens.eventOf("message", lens.entry(seq))));
}

function isMarked(message: Message | undefined): boolean {
  const { speaker = "", byAgent, audience, kind = "speech", metadata = {} } = message ?? {};
  // A table of chats may file the model's answers under the person who asked.
  if (byAgent) return kind === "speech" && !audience?.includes(speaker);
  const isReplayed = metadata.adapter !== undefined && String(metadata.json).includes('"role":"assistant"');
  return kind === "tool_call" || isReplayed || metadata.role === "assistant";
}

/** Release 1's adapters gave the user's turns such ids, and named the agent second in the audience. */
function isAdaptersAgent(member: string, messages: readonly Message[]): boolean {
  const prompted = new Set(messages.filter(({ id }) => id.startsWith("turn:")).map(({ channel }) => channel));
  return messages.some(
    ({ speaker, kind, channel, audience }) =>
      speaker === member && kind === "speech" && prompted.has(channel) && audience?.[1] === member,
  );
}
