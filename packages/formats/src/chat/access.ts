import { type DraftOf, foldName, oneLine, quote } from "@minutebook/core";
import { faultAt } from "../where.js";
import { isUnnamedUser } from "./assistants.js";

const NAMES_SHOWN = 8;
/** The largest WhatsApp group. Each message holds its audience, and a larger chat is hardly a private one. */
const MOST_MEMBERS = 1024;

/** Who has shown up in each chat of a file. A chat's audience is one array, which grows until the file ends. */
export class Roster {
  readonly #chats = new Map<string, string[]>();
  readonly #file: string;

  constructor(file: string) {
    this.#file = file;
  }

  add(chat: string, present: readonly (string | undefined)[]): string[] {
    const audience = this.#chats.get(chat) ?? [];
    this.#chats.set(chat, audience);
    for (const member of present) if (member !== undefined && !audience.includes(member)) audience.push(member);
    if (audience.length <= MOST_MEMBERS) return audience;
    const fault = `has a chat of over ${MOST_MEMBERS} people, and does not say who may see it. Pass --public or --audience.`;
    throw faultAt({ file: this.#file }, fault, { code: "too_large" });
  }

  sort(): void {
    for (const audience of this.#chats.values()) audience.sort();
  }
}

/** Gathers what a file holds, who is in it and who may see it, to tell the user. */
export class Survey {
  messages = 0;
  readonly skipped: Record<string, number> = {};
  readonly #shownNames = new Map<string, string | undefined>();
  /** Two are enough to know that they differ. An audience from `Context.members` is still growing. */
  readonly #audiences: (readonly string[])[] = [];
  #private = 0;

  skip(what: string): void {
    this.skipped[what] = (this.skipped[what] ?? 0) + 1;
  }

  note({ speaker, speakerName }: DraftOf<"message">, audience: readonly string[] | undefined): void {
    this.#shownNames.set(speaker, speakerName ?? this.#shownNames.get(speaker));
    this.messages++;
    if (!audience) return;
    this.#private++;
    const [first, second] = this.#audiences;
    if (!second && first !== audience && first?.join() !== audience.join()) this.#audiences.push(audience);
  }

  /** Who may see it, in a sentence. */
  sentence(): string {
    const [first, second] = this.#audiences;
    if (!first) return "It is public: everyone who reads the space may see it.";
    const names = first.slice(0, NAMES_SHOWN).map((id) => {
      const name = this.#shownNames.get(id);
      return oneLine(name && name !== id ? `${name} (${id})` : id);
    });
    const more = first.length > NAMES_SHOWN ? ` and ${first.length - NAMES_SHOWN} more` : "";
    const to = second ? "the members of each chat" : names.join(", ") + more;
    if (this.#private === this.messages) return `It is private to ${to}.`;
    return `Of its messages, ${this.#private} private to ${to}, and ${this.messages - this.#private} public.`;
  }

  /** What the user should know about the names. */
  *notes(): Generator<string> {
    const spellings = new Map<string, string>();
    let unnamed: string | undefined;
    for (const speaker of this.#shownNames.keys()) {
      if (isUnnamedUser(speaker)) unnamed ??= speaker;
      const other = spellings.get(foldName(speaker));
      if (other === undefined) spellings.set(foldName(speaker), speaker);
      else yield `${quote(other)} and ${quote(speaker)} were read as two people. If they are one, append an alias.`;
    }
    if (unnamed) yield `It does not name its user, who was filed under ${quote(unnamed)}; --user names them.`;
  }
}
