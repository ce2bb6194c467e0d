import {
  type Cause,
  type CheckResult,
  canonicalJson,
  count,
  type Explanation,
  type Exposure,
  type Impact,
  type Recheck,
  type Ref,
  showRef,
  some,
} from "@minutebook/core";
import { showVerdict } from "./rows.js";
import { type Lines, minute, orElse, section } from "./words.js";

/** Of a long path, this many steps are shown at each end. It is also as far as the tree indents. */
const END_STEPS = 6;

function shorten<T>(path: readonly T[], show: (step: T) => string): string[] {
  if (path.length <= 2 * END_STEPS + 1) return path.map(show);
  const gap = `… ${count(path.length - 2 * END_STEPS, "more step")} …`;
  return [...path.slice(0, END_STEPS).map(show), gap, ...path.slice(-END_STEPS).map(show)];
}

function showReason({ reason, event, note, by }: Cause): string {
  if (reason === "pending") return "waits for its first dependency";
  if (reason === "private") return "a later private message overtakes it";
  return `${reason} by ${event}${note ? `: ${note}` : ""}${by ? `  (link ${by.link.join(" ")})` : ""}`;
}

export function showCause(cause: Cause): string {
  return `${shorten(cause.path, showRef).join(" → ")}: ${showReason(cause)}`;
}

/** To stand under the item that they brought down. */
export function showCauses({ causes, omittedCauses }: Pick<CheckResult, "causes" | "omittedCauses">): string[] {
  const lines = [...causes.map(showCause), ...(omittedCauses ? [`and ${count(omittedCauses, "more cause")}`] : [])];
  return lines.map((line) => `  ${line}`);
}

/** The item, a branch for each cause down to the event that did it, and the supports that played no part. */
export function showExplanation({ nodes, causes }: Explanation, full = false): string[] {
  const byRef = new Map(nodes.map((node) => [canonicalJson(node.ref), node]));
  const showNode = (ref: Ref): string => {
    const { type = "", status = "", text } = byRef.get(canonicalJson(ref)) ?? {};
    return `${showRef(ref)} (${type}, ${status})${text ? `: ${text}` : ""}`;
  };
  const [root] = nodes;
  if (!root) return [];
  const label = (set = 0): string => (set > 0 ? `alternative ${set}: ` : "");
  const branches = causes.map((cause) => {
    const steps = full ? cause.path.slice(1).map(showNode) : shorten(cause.path.slice(1), showNode);
    return { label: label(cause.set), steps: [...steps, `✗ ${showReason(cause)}`] };
  });
  const onPaths = new Set(causes.flatMap(({ path, set = 0 }) => (path[1] ? `${set} ${canonicalJson(path[1])}` : [])));
  for (const [set, members] of root.sets.entries()) {
    for (const { ref } of members.flatMap((index) => nodes[index] ?? [])) {
      if (!onPaths.has(`${set} ${canonicalJson(ref)}`)) branches.push({ label: label(set), steps: [showNode(ref)] });
    }
  }

  const lines = branches.flatMap(({ label, steps }, index) => {
    const [fork, stem] = index === branches.length - 1 ? ["└─ ", "   "] : ["├─ ", "│  "];
    const indent = (depth: number): string => `${stem}${"   ".repeat(Math.min(depth - 1, 2 * END_STEPS))}└─ `;
    return steps.map((step, depth) => (depth === 0 ? fork + label : indent(depth)) + step);
  });
  return [showNode(root.ref), ...lines];
}

export function showImpact({
  verdicts,
  records,
  messages,
  summaries = [],
  certificates = [],
  restored,
}: Impact): Lines {
  const lines = [
    section(`${count(verdicts.length, "verdict")} would be withdrawn:`, verdicts.map(showVerdict)),
    section(`${count(records.length, "record")} would no longer be current:`, records),
    section(`${count(messages.length, "message")} would fall:`, messages),
    section(`${count(summaries.length, "summary", "summaries")} would fall:`, summaries),
    section(`${count(certificates.length, "certificate")} would fall:`, certificates),
    section(`${count(restored.length, "item")} would be restored:`, restored),
  ];
  return orElse(lines, "Nothing would change.");
}

export function showRecheck({ ref, events, verdicts }: Recheck): Lines {
  const held = `holds down ${count(verdicts.length, "verdict")}: ${some(verdicts)}`;
  return section(showRef(ref), [`struck by ${some(events)}`, held]);
}

export function showExposure({ id, claim, event, from, to, durationMs, reliedOnBy }: Exposure): Lines {
  const units = { day: 86_400_000, hour: 3_600_000, minute: 60_000 };
  const [unit, size] = Object.entries(units).find(([, each]) => durationMs >= 2 * each) ?? ["second", 1000];
  const period = `from ${minute(from.time)} (seq ${from.seq}) to ${minute(to.time)} (seq ${to.seq})`;
  return section(`${claim}  [${id}]`, [
    `served for ${count(Math.round(durationMs / size), unit)}, ${period}, despite ${event}`,
    reliedOnBy.length > 0 ? `required by ${some(reliedOnBy)}` : "required by no commit in that time",
  ]);
}
