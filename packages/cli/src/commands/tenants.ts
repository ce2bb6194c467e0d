import { MANY_SPACE_OPERATIONS, QUOTA_OPERATIONS, quotaInputSchema, RETENTION_OPERATIONS } from "@minutebook/core";
import { command, group } from "../command.js";
import { parsed, toggle, word } from "../flags.js";
import { inReach, REACH } from "../reach.js";
import { UsageError } from "../session.js";
import { parseBytes, showApplied, showDue, showQuotas, showRules, showUsage } from "../show/tenants.js";
import { listOf } from "../show/words.js";
import { confirmErasure } from "../terminal/confirm.js";

const quotas = group(
  "Limit a tenant's rate and stored bytes",
  ["quotas set --prefix acme/ --rate 50 --bytes 1GB", "quotas list", "quotas remove --prefix acme/"],
  {
    set: command(QUOTA_OPERATIONS.set, {
      flags: {
        ...REACH,
        rate: quotaInputSchema.shape.requestsPerSecond,
        bytes: parsed("size", "Of the bodies of events, such as 500MB.", parseBytes, "a size such as 500MB or 2GB"),
      },
      omit: ["requestsPerSecond"],
      async run({ rate, ...input }, session) {
        if (rate === undefined && input.bytes === undefined) throw new UsageError("give --rate, --bytes or both");
        const quota = { ...inReach(input, "required"), requestsPerSecond: rate };
        return (await session.book({ create: true })).quotas.set(quota);
      },
      show: showQuotas,
    }),
    remove: command(QUOTA_OPERATIONS.remove, {
      flags: REACH,
      run: async (input, session) => (await session.book()).quotas.remove(inReach(input, "required")),
      show: showQuotas,
    }),
    list: command(QUOTA_OPERATIONS.list, {
      run: async (_, session) => (await session.book()).quotas.list(),
      show: showQuotas,
    }),
  },
);

const retention = group(
  "Erase bodies after a period, and hold what must be kept",
  [
    "retention plan --prefix acme/ --days 90 --at 2030-01-01",
    "retention set --prefix acme/ --days 90",
    'retention hold --space acme/legal --reason "case 17"',
  ],
  {
    plan: command(RETENTION_OPERATIONS.plan, {
      flags: REACH,
      run: async (input, session) => (await session.book()).retention.plan(inReach(input, "optional")),
      show: showDue,
    }),
    set: command(RETENTION_OPERATIONS.set, {
      flags: { ...REACH, yes: toggle("Do not ask, though something is due.") },
      async run({ yes, ...input }, session) {
        const period = inReach(input, "required");
        const { retention } = await session.book();
        const plan = yes ? undefined : await retention.plan(period);
        if (plan?.spaces.some(({ held }) => !held)) await confirmErasure(showDue(plan));
        return retention.set(period);
      },
      show: showRules,
    }),
    remove: command(RETENTION_OPERATIONS.remove, {
      flags: REACH,
      run: async (input, session) => (await session.book()).retention.remove(inReach(input, "required")),
      show: showRules,
    }),
    list: command(RETENTION_OPERATIONS.list, {
      run: async (_, session) => (await session.book()).retention.list(),
      show: showRules,
    }),
    hold: command(RETENTION_OPERATIONS.hold, {
      flags: REACH,
      run: async (input, session) => (await session.book()).retention.hold(inReach(input, "required")),
      show: (hold) => showRules({ periods: [], holds: [hold] }),
    }),
    release: command(RETENTION_OPERATIONS.release, {
      args: { id: word('As "retention list" shows it.') },
      run: async ({ id }, session) => (await session.book()).retention.release(id),
      show: showRules,
    }),
    apply: command(RETENTION_OPERATIONS.apply, {
      flags: REACH,
      run: async (input, session) => (await session.book()).retention.apply(inReach(input, "optional")),
      show: showApplied,
      fails: ({ failed }) => failed.length > 0,
    }),
  },
);

export const TENANTS = {
  usage: command(MANY_SPACE_OPERATIONS.usage, {
    examples: ["usage --prefix acme/", "usage --sort failures --limit 10"],
    run: async (options, session) => (await session.book({ embedder: true })).usage(options),
    show: listOf(showUsage, "There are no such spaces."),
  }),
  quotas,
  retention,
};
