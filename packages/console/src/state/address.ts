// All that decides what is on the page is in the URL's fragment, so a link shows the same thing and no server logs it.
import { useLayoutEffect, useMemo, useState } from "preact/hooks";

export const TITLES = {
  overview: "Overview",
  conversation: "Conversation",
  people: "People and things",
  ask: "Ask",
  verdicts: "Verdicts",
  compression: "Compression",
  changes: "Changes",
  audit: "Audit",
};
export type Panel = keyof typeof TITLES;
export const PANELS = Object.keys(TITLES) as Panel[];

const SELECTIONS = ["space", "viewer", "until", "clock", "item", "message", "about", "verdict", "certificate"] as const;
const FILTERS = ["question", "speaker", "channel", "search", "status", "withdrawn"] as const;
const NUMBERS = ["at", "from", "k", "budget", "page"] as const;

/** `at` is a seq and `until` a time of conversation; with neither, the page is live. `item` is in the inspector. */
export type Address = { panel: Panel } & Partial<Record<(typeof SELECTIONS | typeof FILTERS)[number], string>> &
  Partial<Record<(typeof NUMBERS)[number], number>>;

export function parseAddress(hash: string): Address {
  const given = new URLSearchParams(hash.replace(/^#/, ""));
  const address: Address = { panel: PANELS.find((each) => each === given.get("panel")) ?? "overview" };
  for (const name of [...SELECTIONS, ...FILTERS]) address[name] = given.get(name) || undefined;
  for (const name of NUMBERS) if (/^\d{1,15}$/.test(given.get(name) ?? "")) address[name] = Number(given.get(name));
  address.until = new Date(address.until ?? "").toJSON() ?? undefined;
  return address;
}

/** The other panels show what has no time of conversation, such as a verdict's fall. */
export function hasBothClocks(panel: Panel): boolean {
  return ["overview", "conversation", "people", "ask"].includes(panel);
}

export function followsLog({ panel, clock, at, until }: Address): boolean {
  return !hasBothClocks(panel) || (until === undefined && (clock === "log" || at !== undefined));
}

/** A link to this page with some things changed. What was open in one panel is closed on the way to any. */
export function hrefTo(change: Partial<Address>): string {
  const closed = change.panel && { item: "", message: "", about: "", search: "", page: undefined };
  const { space, ...rest } = { ...parseAddress(location.hash), ...closed, ...change };
  const entries = Object.entries({ space, ...rest }).filter(([, value]) => value !== undefined && value !== "");
  return `#${new URLSearchParams(entries.map(([name, value]) => [name, String(value)]))}`;
}

/** A link to another space, where no position, person or id of this one means anything. */
export function hrefToSpace(space: string, panel: Panel = parseAddress(location.hash).panel): string {
  return `#${new URLSearchParams({ space, panel })}`;
}

/** A change of position. One clock moves at a time, and with neither the page goes live. */
export function travelTo({ at, until }: Pick<Address, "at" | "until">): Partial<Address> {
  return { at, until, message: undefined, page: undefined };
}

/** The page changes before the next key is handled, which setting `location.hash` would not promise. */
export function go(change: Partial<Address>, how: "pushState" | "replaceState" = "pushState"): void {
  if (hrefTo(change) !== location.hash) history[how](null, "", hrefTo(change));
  dispatchEvent(new HashChangeEvent("hashchange"));
}

/** As `go`, but leaves no step for the Back button. */
export function slide(change: Partial<Address>): void {
  go(change, "replaceState");
}

export function useAddress(): Address {
  const [hash, setHash] = useState(location.hash);
  useLayoutEffect(() => {
    const read = (): void => setHash(location.hash);
    addEventListener("hashchange", read);
    return () => removeEventListener("hashchange", read);
  }, []);
  return useMemo(() => parseAddress(hash), [hash]);
}
