import { certifyOptionsSchema, FACT_TYPES, factTypeSchema, SPACE_OPERATIONS as OPERATIONS } from "@minutebook/core";
import { command } from "../command.js";
import { parsed, text, toggle, whole } from "../flags.js";
import { UsageError } from "../session.js";
import { showCertificate, showConsolidation, showDecision } from "../show/certificates.js";
import { showContext, showReadReceiptId } from "../show/rows.js";
import { orElse, section } from "../show/words.js";
import { notice } from "../terminal/output.js";
import { stopSignal, untilAborted } from "../terminal/signals.js";

export const OWN_COMPRESSOR = ["command", "commandVersion"] as const;

const { allowance, delta, level, rounds, scorer, memoryTokens, samples, thresholds } = certifyOptionsSchema.shape;
const timeout = whole("Seconds for one call of a compressor. 60 if absent.", 1, 86_400).optional();
const TYPES = FACT_TYPES.join(", ");

/** What `certify` and `eval compression` both take. */
export const MEASURING = {
  compressor: parsed(
    "names",
    "The likeliest first: excerpts, fact-list, truncate, chat, command. excerpts,truncate if absent.",
    (given) => given.split(","),
    "names",
  ),
  types: parsed(
    "types",
    `Those required, of ${TYPES}. If absent, all with enough samples.`,
    (given) => factTypeSchema.array().safeParse(given === "all" ? FACT_TYPES : given.split(/\s*,\s*/)).data,
    `"all", or some of ${TYPES}`,
  ),
  threshold: parsed(
    "type=loss",
    "A greater loss is a violation. If absent, 0.2 for name, date, number, order, attribution and decision, else 0.",
    (given) => {
      const pairs = given.split(",").map((pair) => pair.split("="));
      const losses = pairs.map(([type = "", loss = ""]) => [type.trim(), loss.trim() && Number(loss)]);
      return thresholds.safeParse(Object.fromEntries(losses)).data;
    },
    `a type, of ${TYPES}, and a loss from 0 to 0.99, such as name=0.1`,
  ),
  ...{ allowance, delta, level, rounds, scorer, memoryTokens, samples, timeout },
};

const SAMPLING = [...Object.keys(MEASURING).filter((key) => !/^(compressor|timeout)$/.test(key)), "publicOnly", "pool"];

export const COMPRESSION = {
  certify: command(OPERATIONS.certify, {
    examples: [
      "certify",
      "certify --compressor fact-list --types name,quantity --allowance 0.05",
      'certify --command "python summarise.py"',
      "certify --space acme/small --pool acme",
      "certify --space small --borrow large",
      'certify --compressor truncate --override "only the opening matters here"',
    ],
    flags: {
      ...MEASURING,
      borrow: text("space", "Adopt that space's certificate."),
      override: text("reason", "Allow --compressor in spite of its refusal, uncertified."),
    },
    omit: ["compressors", "thresholds", "timeoutMs"],
    settings: OWN_COMPRESSOR,
    conflicts: { borrow: [...SAMPLING, "compressor", "override"], override: SAMPLING },
    async run({ compressor, threshold: thresholds, timeout, borrow, override, ...options }, session) {
      const compressors = compressor ?? (session.settings.command ? ["command"] : undefined);
      const [{ actor }, [only = ""] = []] = [options, compressors];
      if (override && compressors?.length !== 1) throw new UsageError("--override needs one --compressor");
      const space = await session.space();
      if (borrow) return space.borrowCertificate({ from: borrow, actor });
      if (override) return space.overrideRefusal({ compressor: only, reason: override, actor });
      return space.certify({ ...options, compressors, thresholds, timeoutMs: timeout && timeout * 1000 });
    },
    show: showCertificate,
  }),
  certificates: command(OPERATIONS.certificates, {
    examples: ["certificates", "certificates --as-of 1200 --map"],
    flags: { map: toggle("Show each one's map.") },
    run: async ({ map, ...options }, session) => (await session.space()).certificates(options),
    show(rows, { map }) {
      const lines = rows.map((row) => {
        const heading = `${row.seq}  ${row.status}  ${showDecision(row)}  [${row.id}]`;
        return map ? [section(heading, showCertificate(row)), ""] : heading;
      });
      return orElse(lines, "No certificates.");
    },
  }),
  consolidate: command(OPERATIONS.consolidate, {
    examples: ["consolidate", 'consolidate --command "python summarise.py" --retry', "consolidate --auto"],
    flags: {
      timeout,
      auto: toggle("From now on, have this space certify and summarise itself as it grows."),
      noAuto: toggle("Stop that."),
      watch: toggle("Keep doing so, in every space, until interrupted."),
    },
    omit: ["timeoutMs"],
    settings: OWN_COMPRESSOR,
    conflicts: { watch: ["certificate", "limit", "retry", "timeout"] },
    async run({ certificate, limit, retry, timeout, auto, watch }, session) {
      if (auto !== undefined) {
        const space = await session.space({ create: true, consolidate: watch ?? auto });
        const policy = await space.setPolicy({ summaries: auto ? "auto" : "on_request" });
        await space.settled();
        notice((await space.context()).note);
        await session.print(policy, () => `This space is summarised ${auto ? "as it grows" : "on request"}.`);
      } else if (watch) await session.book({ consolidate: true });
      else {
        const options = { certificate, limit, retry, timeoutMs: timeout && timeout * 1000 };
        const result = await (await session.space()).consolidate(options);
        if (result.failed > 0 || result.drift.alarm) process.exitCode = 1;
        await session.print(result, showConsolidation);
      }
      if (!watch) return;
      const stop = stopSignal();
      notice("Consolidating every space that has a certificate. Stop with Ctrl-C.");
      await untilAborted(stop);
    },
  }),
  context: command(OPERATIONS.context, {
    examples: ["context --budget 2000 --recent 10", "context --channel planning --viewer Ana --before 1200"],
    settings: OWN_COMPRESSOR,
    async run(options, session) {
      const result = await (await session.space()).context(options);
      const { note, before, items } = result;
      const more = items.length > 0 ? ` For those, add --before ${before}.` : " Raise --budget.";
      await session.print(result, showContext, showReadReceiptId(result), before === undefined ? note : note + more);
    },
  }),
};
