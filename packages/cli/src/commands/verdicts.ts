import {
  count,
  hasCode,
  invalidationSchema,
  MinutebookError,
  SPACE_OPERATIONS as OPERATIONS,
  quote,
  type Ref,
  readOptionsSchema,
  remarkSchema,
  some,
  type Target,
  type VerdictRow,
  verdictSchema,
  viewerOptionsSchema,
} from "@minutebook/core";
import type { Space } from "@minutebook/engine";
import { command } from "../command.js";
import { texts, toggle, word } from "../flags.js";
import { UsageError } from "../session.js";
import { showAppendReceipt, showReadReceiptId, showVerdict } from "../show/rows.js";
import { showCause, showCauses, showExplanation, showExposure, showImpact, showRecheck } from "../show/tethers.js";
import { listOf } from "../show/words.js";
import { notice } from "../terminal/output.js";

const RANGE = /[<>=^~*|\s]|^x$|\.x(?:\.|$)/i;

const { id, claim, subject, actor, pending, expiresAt, basedOn } = verdictSchema.shape;
const { reason, effectiveAt } = invalidationSchema.shape;
const item = word("A verdict, a record or a message.");
const target = word("An id, name@version, or name@range.");
const ids = texts("id", "Verdicts. Every withdrawn one if absent.");

export const VERDICTS = {
  verdict: command("Record a claim, tied to what it rests on", {
    examples: [
      'verdict "left-pad passed review" --id left-pad-passed --supports left-pad@1.3.0',
      'verdict "Thai Garden is unsafe for Bo" --supports m1,thai-garden/menu@7 --alternative m9',
    ],
    args: { claim },
    flags: {
      supports: texts("refs", "Ids and name@version premises, with commas between. May be repeated."),
      alternative: texts("refs", "Another set of supports that is enough by itself. May be repeated."),
      requires: texts("verdict", "Record it only if this verdict stands. May be repeated."),
      ...{ id, subject, actor, pending, expiresAt, basedOn },
    },
    async run({ supports: given, alternative, requires, ...fields }, session) {
      if (!given && !fields.pending)
        throw new UsageError(
          "a verdict with no --supports could never be withdrawn; pass --pending if they arrive later",
        );
      const space = await (requires ? session.spaceWithMessagesRead() : session.space({ create: true }));
      const supports = given ? await refsOf(space, given.join(",")) : [];
      const alternatives = alternative && (await Promise.all(alternative.map((set) => refsOf(space, set))));
      const receipt = await space.verdict({ ...fields, supports, alternatives }, { requires });
      if (receipt.status === "erased") return receipt;
      // Not `check`, which may leave the receipt of a read that nobody asked for.
      const { status, causes } = await space.why(receipt.id, { allowStale: true });
      if (status === "withdrawn") notice(`It is already withdrawn: ${causes.map(showCause).join("; ")}`);
      return receipt;
    },
    show: (receipt) => showAppendReceipt("verdict", receipt),
  }),
  invalidate: command("Withdraw an event or a premise, and all that rests on it", {
    examples: ['invalidate m41 --note "Ana misheard"', 'invalidate "left-pad@<1.3.1" --reason failed --dry-run'],
    args: { target },
    flags: {
      reason: reason.optional().describe("If absent, retracted for an event and revoked for a premise."),
      ...remarkSchema.shape,
      effectiveAt,
      dryRun: toggle("Show what would be withdrawn, and append nothing."),
      ...viewerOptionsSchema.shape,
    },
    async run({ target: given, reason, dryRun, viewer, audience, ...fields }, session) {
      if (!dryRun) session.refuse("viewer", "audience");
      const space = await session.space();
      const target = await targetOf(space, given);
      if (dryRun) return session.print(await space.impact(target, { viewer, audience }), showImpact);
      const impact = session.settings.json ? undefined : await space.impact(target);
      const receipt = await space.invalidate(target, reason ?? ("id" in target ? "retracted" : "revoked"), fields);
      const fallen = (receipt.status === "accepted" && impact?.verdicts.map(({ id }) => id)) || [];
      await session.print(receipt, () => [
        showAppendReceipt("invalidation", receipt),
        fallen.length > 0 ? `Withdrew ${count(fallen.length, "verdict")}: ${some(fallen)}` : "No verdict fell.",
      ]);
    },
  }),
  reinstate: command("Lift one invalidation", {
    examples: ['reinstate recall-7 --note "a false alarm"'],
    args: { invalidation: word('Its id, as "check" and "why" print it.') },
    flags: remarkSchema.shape,
    run: async ({ invalidation, ...remark }, session) => (await session.space()).reinstate(invalidation, remark),
    show: (receipt) => showAppendReceipt("reinstatement", receipt),
  }),
  confirm: command(OPERATIONS.confirmVerdict, {
    examples: ["confirm v1", "confirm v1 --as-of 120"],
    args: { verdict: word("Its id.") },
    flags: { asOf: readOptionsSchema.shape.asOf },
    async run({ verdict, asOf, ...remark }, session) {
      if (typeof asOf === "string") throw new UsageError('--as-of takes the seq that "check" printed');
      return (await session.spaceWithMessagesRead()).confirmVerdict(verdict, { ...remark, asOf });
    },
    show: (result) => [`${result.id} is ${result.status}.`, showCauses(result)],
    fails: ({ status }) => status !== "valid",
  }),
  verdicts: command(OPERATIONS.verdicts, {
    examples: ["verdicts --status withdrawn", "verdicts --subject left-pad"],
    run: async (options, session) => (await session.space()).verdicts(options),
    show: listOf((row: VerdictRow) => `${row.seq}  ${showVerdict(row)}`, "No verdicts."),
  }),
  check: command(OPERATIONS.check, {
    summary: "Exit 0 if a verdict stands, and 1 if not",
    examples: ["check left-pad-passed && npm publish", "check v1 --as-of 120"],
    args: { id: item },
    run: async ({ id, ...options }, session) => (await session.spaceWithMessagesRead()).check(id, options),
    show: (result, { id }) => [
      `${id} is ${result.status} as of seq ${result.asOf}.`,
      showCauses(result),
      showReadReceiptId(result),
    ],
    fails: ({ status }) => status !== "valid",
  }),
  why: command(OPERATIONS.why, {
    examples: ["why left-pad-passed"],
    args: { id: item },
    flags: { full: toggle("Print every step of a long path.") },
    run: async ({ id, full, ...options }, session) => (await session.spaceWithMessagesRead()).why(id, options),
    show: (explanation, { full }) => showExplanation(explanation, full),
  }),
  impact: command(OPERATIONS.impact, {
    examples: ["impact m41", 'impact "left-pad@<1.3.1"'],
    args: { target },
    async run({ target, ...options }, session) {
      const space = await session.space();
      return space.impact(await targetOf(space, target), options);
    },
    show: showImpact,
  }),
  recheck: command(OPERATIONS.recheck, {
    examples: ["recheck", "recheck v1 v2"],
    args: { ids },
    run: async (options, session) => (await session.space()).recheck(options),
    show: listOf(showRecheck, "Nothing to check again."),
  }),
  exposure: command(OPERATIONS.exposure, {
    examples: ["exposure", "exposure v1"],
    args: { ids },
    run: async (options, session) => (await session.space()).exposure(options),
    show: listOf(showExposure, "No verdict was served without grounds."),
  }),
};

/** `name@version` is a premise, unless the space has an event with that id. Anything else is an id. */
async function targetOf(space: Space, text: string): Promise<Target> {
  const at = text.lastIndexOf("@");
  const absent = (error: unknown) => (hasCode(error, "not_found") ? undefined : Promise.reject(error));
  if (at < 1 || (await space.get(text).catch(absent))) return { id: text };
  const [name, version] = [text.slice(0, at), text.slice(at + 1)];
  return RANGE.test(version) ? { name, range: version } : { name, version };
}

async function refsOf(space: Space, list: string): Promise<Ref[]> {
  const refs: Ref[] = [];
  for (const text of list.split(",")) {
    const target = await targetOf(space, text.trim());
    if ("range" in target)
      throw new MinutebookError("invalid", `${quote(text)} is a range. A verdict rests on exact versions.`);
    refs.push(target);
  }
  return refs;
}
