import {
  count,
  type Diff,
  type ErasurePlan,
  type ErasureResult,
  type Fault,
  figure,
  type Item,
  LIFE_STEPS,
  type Life,
  type Mention,
  type ReadReceipt,
  showRef,
  some,
  type Verification,
} from "@minutebook/core";
import { showContext } from "./rows.js";
import { showCause, showCauses } from "./tethers.js";
import { type Lines, orElse, section } from "./words.js";

/** Of the events of a plan, this many are shown. */
const SHOWN = 20;

const second = (iso: string): string => iso.slice(0, 19).replace("T", " ");

function showItem({ id, type, who, text, erased }: Item): string {
  const words = [who, text].filter((part) => part !== undefined).join(": ");
  return `${type === "message" ? "" : `(${type}) `}${erased ? `${words} (erased)`.trim() : words}  [${id}]`;
}

export function showDiff(diff: Diff): Lines {
  const changed = diff.changed.flatMap(({ before, after }) => [showItem(before), `  → ${showItem(after)}`]);
  const erased = new Set(diff.erased.map(({ id }) => id));
  const fallen = diff.withdrawn.filter(({ id, type }) => type === "verdict" || !erased.has(id));
  const withdrawn = fallen.map((item) => [showItem(item), showCauses(item)]);
  const lines = [
    section("Said", diff.said.map(showItem)),
    section("Learned", diff.learned.map(showItem)),
    section("Changed", changed),
    section("Decided", diff.decided.map(showItem)),
    section("Notices", diff.notices.map(showItem)),
    section("Withdrawn", withdrawn),
    section("Restored", diff.restored.map(showItem)),
    section("Certified", diff.certified.map(showItem)),
    section("Erased", diff.erased.map(showItem)),
  ];
  return [`From seq ${diff.from} to seq ${diff.to}:`, orElse(lines, "Nothing changed.")];
}

export function showLife({ item, status, asOf, premises, steps }: Life): Lines {
  const width = String(asOf).length;
  return [
    showItem(item),
    status && `It is ${status} as of seq ${asOf}.`,
    ...premises.map((premise) => `It rests on ${showRef(premise)}, which is ${premise.status}.`),
    ...steps.flatMap(({ seq, recordedAt, what, event, cause }) => [
      `${String(seq).padStart(width)}  ${second(recordedAt)}  ${LIFE_STEPS[what]}${what === "recorded" ? "" : ` ${showItem(event)}`}`,
      cause && `${" ".repeat(width + 25)}${showCause(cause)}`,
    ]),
  ];
}

export function showReadReceipt(receipt: ReadReceipt, withContext: boolean): Lines {
  const { id, recordedAt, read, asOf, question = "(erased)", served, withdrawn, verdicts, context } = receipt;
  const by = receipt.reader ?? receipt.key;
  const what = `${read}${by ? ` by ${by}` : ""} as of seq ${asOf}${question && `: ${question}`}`;
  return section(`${second(recordedAt)}  ${what}  [${id}]`, [
    `served ${served.length > 0 ? some(served) : "nothing"}`,
    verdicts.length > 0 && `the basis of ${some(verdicts)}`,
    ...withdrawn.map(({ id, since, cause }) => `withdrawn at seq ${since}: ${cause ? showCause(cause) : id}`),
    withContext && showContext({ context }).map((line) => `│ ${line}`),
  ]);
}

export function showVerification({ ok, faults, spaces, rows, checkpoint }: Verification): Lines {
  if (!ok) return ["FAILED", ...faults.map((fault, at) => `  ${showFault(fault, at === 0)}`)];
  const sum = (key: "events" | "erased"): number => spaces.reduce((total, space) => total + space[key], 0);
  const erased = sum("erased") > 0 ? `, ${figure(sum("erased"))} of them erased` : "";
  return [
    `OK: ${count(sum("events"), "event")} in ${count(spaces.length, "space")}${erased}.`,
    rows > 0 && `${count(rows, "row")} of the views equal a replay of the log.`,
    !checkpoint
      ? "No checkpoint was given, so a rewrite of both the log and the views would not show."
      : checkpoint.pinned
        ? `The first ${count(checkpoint.size, "event")} are those that were signed at ${checkpoint.signedAt}.`
        : `It is signed with ${checkpoint.publicKey}. Pass --public-key to check that this is the right key.`,
  ];
}

function showFault({ space, seq, through, id, message }: Fault, isFirst: boolean): string {
  const event =
    through === undefined ? `seq ${seq}${id === undefined ? "" : ` [${id}]`}` : `one of seq ${seq} to ${through}`;
  const place = [seq !== undefined && `${isFirst ? "First bad event" : "Also"}: ${event}`, space && `space ${space}`];
  return [place.filter(Boolean).join(" of "), message].filter(Boolean).join(". ");
}

export function showPlan({ names, events, withdrawn, mentions, logForgets, halted }: ErasurePlan): Lines {
  const counts = new Map<string, number>();
  for (const { type } of events) counts.set(type, (counts.get(type) ?? 0) + 1);
  const kinds = [...counts].map(([type, number]) => `${type} ${figure(number)}`).join(", ");
  return [
    halted && [halted, "If you erase it instead, it is closed for good."],
    names.length > 1 && `Taken to be one person: ${names.join(", ")}.`,
    section(`${count(events.length, "event")} will be erased for good (${kinds}):`, [
      events.slice(0, SHOWN).map(showItem),
      events.length > SHOWN && `and ${events.length - SHOWN} more; --dry-run --json lists them all`,
    ]),
    withdrawn.length > 0 && `${count(withdrawn.length, "verdict")} will be withdrawn: ${some(withdrawn)}.`,
    showLeft(mentions, logForgets),
  ];
}

export function showErasure({ erased, withdrawn, mentions, logForgets, halted }: ErasureResult): Lines {
  return [
    halted && "The space was halted, and is now closed for good.",
    `Erased ${count(erased.length, "event")}. Backups, exports and consumers' copies keep theirs.`,
    withdrawn.length > 0 && `Withdrew ${count(withdrawn.length, "verdict")}: ${some(withdrawn)}.`,
    showLeft(mentions, logForgets),
  ];
}

export function showLeft(mentions: readonly Mention[], logForgets: boolean): Lines {
  return [
    section(
      `Left for you to decide on, with "erase --id":`,
      mentions.map((mention) => `${mention.how.padEnd(8)}  ${showItem(mention)}`),
    ),
    !logForgets && "This log cannot forget: the words leave every view and read, but stay in the log itself.",
  ];
}
