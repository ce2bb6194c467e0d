import { setImmediate } from "node:timers/promises";
import { type Item, type PersonExport, type PersonRequest, personRequestSchema, validate } from "@minutebook/core";
import { Lens, personNamed } from "@minutebook/views";
import { findPerson } from "./find-person.js";
import type { BookHandle } from "./handle.js";

type Part = PersonExport["spaces"][number];

export async function exportPerson(book: BookHandle, input: PersonRequest): Promise<PersonExport> {
  const { services } = book;
  const found = await findPerson(book, validate(personRequestSchema, input, "The export"));
  const spaces: Part[] = [];
  for (const { space, asOf, names, events, mentions } of found.spaces) {
    await setImmediate();
    const rows = await services.replica.fresh(space);
    const whole = new Lens(rows, { asOf });
    const identities = [found.speaker, ...personNamed(whole, found.speaker).person.speakers];
    const theirs = identities.map((viewer) => new Lens(rows, { asOf, viewer }));
    const confidential: Part["confidential"] = [];
    const visible = (items: readonly Item[]): Part["events"] =>
      items.flatMap(({ seq }) => {
        const entry = whole.entry(seq);
        const event = whole.event(entry);
        if (!event) return [];
        // What another reader was served, and what a Writer's error quotes, has no audience of its own.
        const isOpen = event.type === "receipt" ? identities.includes(event.reader ?? "") : event.type !== "writer_run";
        const lens = isOpen ? theirs.find((each) => each.sees(entry)) : undefined;
        const seen =
          lens && (event.type !== "receipt" || event.served.every((id) => lens.find(id))) && lens.event(entry);
        // A public event may have a private note.
        if (!seen || "note" in event !== "note" in seen) confidential.push(event);
        return seen || [];
      });
    spaces.push({ space, asOf, names, events: visible(events), mentions: visible(mentions), confidential });
  }
  return { ...found, spaces };
}
