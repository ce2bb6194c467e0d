import { message, newBook, record } from "./books.js";

/**
 * A message on a day of March 2026, and the record `r-ID` that quotes it, or its part `quote`. `replaces` and `doubts`
 * name earlier messages.
 */
export function told(id, day, speaker, text, { replaces, doubts, audience, channel, quote = text, ...traits } = {}) {
  const time = `2026-03-${String(day).padStart(2, "0")}T12:00:00Z`;
  const layer = traits.owner === "GROUP" ? "interaction" : "core";
  const fields = { layer, supersedes: replaces && `r-${replaces}`, ...traits };
  return [
    message(id, speaker, text, { time, audience, channel }),
    record(`r-${id}`, speaker, `${speaker}: “${quote}”`, [id], fields),
    ...(doubts ? [{ type: "link", between: [`r-${doubts}`, `r-${id}`], relation: "outdates" }] : []),
  ];
}

export async function spaceWith(...events) {
  const { space } = await newBook();
  await space.append(events.flat(2));
  return space;
}
