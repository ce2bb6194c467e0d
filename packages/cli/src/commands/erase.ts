import {
  type BookErasureRequest,
  type ErasureRequest,
  type Mention,
  quote,
  SPACE_OPERATIONS,
  some,
} from "@minutebook/core";
import type { Book, Space } from "@minutebook/engine";
import { command } from "../command.js";
import { texts, toggle } from "../flags.js";
import { isMany, MANY, selectionOf } from "../reach.js";
import { type Session, UsageError } from "../session.js";
import { showErasure, showLeft, showPlan } from "../show/audit.js";
import { showPerson } from "../show/tenants.js";
import type { Lines } from "../show/words.js";
import { confirmErasure } from "../terminal/confirm.js";
import { printAside } from "../terminal/output.js";

/** What is done before anything is erased. */
type Caution = "only show" | "ask" | "none";

export const erase = command(SPACE_OPERATIONS.erase, {
  examples: [
    "erase --speaker Ana --dry-run",
    'erase --speaker Ana --note "ticket 4411" --yes',
    "erase --speaker Ana --prefix acme/",
    "erase --id m1 --id m2",
  ],
  flags: {
    id: texts("id", "An event; a message with all its edits. May be repeated."),
    agent: texts("name", "A speaker that is an agent, though nothing shows it. May be repeated."),
    ...MANY,
    dryRun: toggle("Only show what would go."),
    yes: toggle("Do not ask."),
  },
  omit: ["ids", "agents"],
  async run({ id: ids, all, speaker, quotations, agent: agents, actor, note, dryRun, yes, ...reach }, session) {
    if ([speaker, ids, all].filter(Boolean).length !== 1)
      throw new UsageError("give exactly one of --speaker, --id and --all");
    const caution = dryRun ? "only show" : yes ? "none" : "ask";
    const terms = { quotations, agents, actor, note };
    if (!isMany(reach)) return eraseFromOne(session, await session.space(), { ...terms, speaker, ids, all }, caution);
    if (speaker === undefined) throw new UsageError("only --speaker can be erased from many spaces");
    const book = await session.book();
    return eraseFromMany(session, book, { ...terms, speaker, ...(await selectionOf(book, reach)) }, caution);
  },
});

async function eraseFromOne(session: Session, space: Space, request: ErasureRequest, caution: Caution): Promise<void> {
  if (caution !== "none") {
    const plan = await space.planErasure(request);
    const lines =
      plan.events.length > 0 || plan.halted ? showPlan(plan) : await showNothing(space, request, plan.mentions);
    if (caution === "only show") return session.print(plan, () => lines);
    if (plan.events.length > 0 || plan.halted) await confirmErasure(lines);
  }
  const result = await space.erase(request);
  if (session.settings.json) printAside(showLeft([], result.logForgets));
  const lines = result.erased.length > 0 ? showErasure(result) : await showNothing(space, request, result.mentions);
  await session.print(result, () => lines);
}

async function eraseFromMany(session: Session, book: Book, request: BookErasureRequest, caution: Caution) {
  if (caution !== "none") {
    const plan = await book.planErasure(request);
    const lines = showPerson(plan, (part) => (part.events.length > 0 ? showPlan(part) : showLeft(part.mentions, true)));
    if (caution === "only show") return session.print(plan, () => lines);
    if (plan.spaces.some(({ events }) => events.length > 0)) await confirmErasure(lines);
  }
  const result = await book.erase(request);
  if (session.settings.json) printAside(showLeft([], result.spaces[0]?.logForgets ?? true));
  await session.print(result, () => showPerson(result, showErasure));
}

/** A person who is erased already looks like a mistyped name, so the names that do exist are shown. */
async function showNothing(space: Space, { speaker }: ErasureRequest, mentions: Mention[]): Promise<Lines> {
  if (speaker === undefined) return "Nothing to erase: it is erased already.";
  const known = (await space.participants()).map(({ name }) => name);
  const others = known.length > 0 ? ` It knows ${some(known)}.` : "";
  return [
    `Nothing to erase: the space holds nothing by or about ${quote(speaker)}.${others}`,
    showLeft(mentions, true),
  ];
}
