import { type Draft, type EventType, type Header, isHeaderField } from "../events/types.js";

export interface Versions {
  /** The layout of commits, headers and bodies. */
  format: number;
  /** The accept rule and the support rule. */
  rules: number;
}

export const FIRST: Versions = { format: 1, rules: 1 };
/** This release reads these, and all earlier ones. */
export const LATEST: Versions = { format: 2, rules: 2 };

const NEW_BODY: Versions = { ...FIRST, format: 2 };

/** Every type and field of format 1, in headers and bodies. It never changes: whatever is not here came later. */
const FORMAT_1 = new Map(
  Object.entries({
    message: `speaker speakerName text time utcOffsetMinutes channel replyTo audience supersedes kind callId attachments
      audienceId laneId`,
    alias: "speaker name",
    record: "owner source layer text matter supports supersedes",
    verdict: "claim subject supports alternatives pending expiresAt basedOn",
    dependency: "from on",
    version: "name version effectiveAt",
    invalidation: "target reason note effectiveAt",
    reinstatement: "invalidation note",
    writer_run: "lane after through pass outcome error dropped",
    writer_pass: "pass",
    certificate: `decision attempt supports drawnFrom criteria sample measurements cells required untested route size
      mixedSize singleSize reasons borrowed overrides`,
    summary: "supports certificate certified outcome text originalChars losses violations",
    erasure: "ids person all note",
    receipt: "read asOf served reader question options context",
    policy: "receipts",
  }).map(([type, own]) => [
    type,
    new Set(`type id actor traceId metadata space appendedAt key requires digest ${own}`.split(/\s+/)),
  ]),
);

/** Events that have only fields of format 1 and still need more, for a new value or a new meaning. Each is asked of the draft and of its header. */
const ALSO_NEEDS: { [T in EventType]?: (event: Extract<Draft | Header, { type: T }>) => Versions | undefined } = {
  // An update now withdraws the verdicts on the messages that it overtakes.
  record: ({ supersedes }) => (supersedes === undefined ? undefined : { format: 1, rules: 2 }),
  certificate: (event) =>
    "criteria" in event && event.criteria.thresholds.polarity !== undefined ? NEW_BODY : undefined,
  summary: (event) => ("losses" in event && event.losses.polarity !== undefined ? NEW_BODY : undefined),
  receipt: ({ read }) => (read === "brief" ? LATEST : undefined),
};

/**
 * The lowest versions that can express these events. A commit names them, so that an older node serves a space for as
 * long as it reads it rightly, and no longer. The rules read headers alone, so a new field of a body needs no new rules.
 */
export function versionsFor(events: Iterable<Draft | Header>): Versions {
  let versions = FIRST;
  for (const event of events) {
    const known = FORMAT_1.get(event.type);
    if (!known) return LATEST;
    for (const field in event) {
      if (known.has(field) || event[field as keyof typeof event] === undefined) continue;
      if ("digest" in event || isHeaderField(event.type, field)) return LATEST;
      versions = highest(versions, NEW_BODY);
    }
    const alsoNeeds = ALSO_NEEDS[event.type] as ((event: Draft | Header) => Versions | undefined) | undefined;
    versions = highest(versions, alsoNeeds?.(event) ?? FIRST);
  }
  return versions;
}

export function highest(a: Versions, b: Versions): Versions {
  return covers(a, b) ? a : { format: Math.max(a.format, b.format), rules: Math.max(a.rules, b.rules) };
}

export function covers(have: Versions, need: Versions): boolean {
  return have.format >= need.format && have.rules >= need.rules;
}
