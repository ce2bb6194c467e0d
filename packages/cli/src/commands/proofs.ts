import { MinutebookError, SPACE_OPERATIONS as OPERATIONS, proofSchema, quote } from "@minutebook/core";
import { PUBLIC_KEY, readCheckpoint, readJson, readPublicKey } from "../audit-files.js";
import { command } from "../command.js";
import { text, texts } from "../flags.js";
import { UsageError } from "../session.js";
import { showVerification } from "../show/audit.js";
import { notice } from "../terminal/output.js";

export const PROOFS = {
  checkpoint: command(OPERATIONS.checkpoint, {
    examples: ["checkpoint > monday.json", "checkpoint --signing-key /etc/minutebook/key.pem"],
    settings: ["signingKey"],
    run: async (options, session) => (await session.space()).checkpoint(options),
    show: (checkpoint) => JSON.stringify(checkpoint),
  }),
  prove: command(OPERATIONS.prove, {
    examples: [
      "prove m1 --checkpoint monday.json > m1.proof",
      "prove --from monday.json --checkpoint friday.json > week.proof",
    ],
    args: { id: text("id", "The event.") },
    flags: {
      from: text("seq|file", "An earlier seq or checkpoint, with which the log must begin."),
      checkpoint: text("file", "Prove against this checkpoint. Against the head, or --as-of, if absent."),
    },
    async run({ id, from, checkpoint, body, asOf }, session) {
      if (checkpoint) session.refuse("asOf");
      if ((id === undefined) === (from === undefined))
        throw new UsageError("give an event's id, or --from, but not both");
      const isSeq = /^\d+$/.test(from ?? "");
      const [earlier, later] = [isSeq ? undefined : from, checkpoint].map(readCheckpoint);
      const options = { id, body, from: isSeq ? Number(from) : earlier?.size, asOf: later?.size ?? asOf };
      const proof = await (await session.space()).prove(options);
      const roots = [proof.kind === "consistency" ? proof.fromRoot : undefined, proof.root];
      for (const [at, signed] of [earlier, later].entries()) {
        if (!signed || (signed.space === proof.space && signed.root === roots[at])) continue;
        const fault = `The log is not the one in the checkpoint of space ${quote(signed.space)} at seq ${signed.size}`;
        throw new MinutebookError("corrupt", `${fault}. Check --space, then run "minutebook verify --checkpoint".`);
      }
      return proof;
    },
    show: (proof) => JSON.stringify(proof),
  }),
  verify: command("Check a store, a bundle or a proof. Exit 1 and name the first bad event", {
    examples: [
      "verify --checkpoint monday.json --public-key 3d40…",
      "verify launch.bundle --public-key 3d40…",
      "verify --proof m1.proof --checkpoint monday.json --public-key 3d40…",
    ],
    args: { bundle: text("file", "An export, or - for standard input. Every space, or --space, if absent.") },
    flags: {
      checkpoint: texts("file", "A checkpoint that was kept elsewhere. Two for a consistency proof."),
      ...PUBLIC_KEY,
      proof: text("file", 'Check what "prove" printed, with no store.'),
    },
    settings: ["signingKey"],
    async run({ bundle, checkpoint: files = [], proof, publicKey: given }, session): Promise<{ ok: boolean }> {
      const [checkpoints, publicKey] = [files.flatMap((file) => readCheckpoint(file) ?? []), readPublicKey(given)];
      const { verifyBundle, verifyProof, verifyStore } = await import("@minutebook/engine");
      if (proof !== undefined) {
        if (!publicKey || checkpoints.length === 0 || bundle)
          throw new UsageError("--proof takes --checkpoint and --public-key, and no bundle");
        const result = verifyProof(readJson(proof, proofSchema, "proof"), { checkpoints, publicKey });
        await session.print(result, ({ fault }) => (fault ? `FAILED: ${fault}` : "OK: the proof holds."));
        return result;
      }
      if (checkpoints.length > 1) throw new UsageError("give one --checkpoint at a time");
      const against = { checkpoint: checkpoints[0], publicKey };
      const { data, log, signingKey } = session.settings;
      const space = session.sourceOf("space") === "default" ? undefined : session.settings.space;
      const result = await (bundle === undefined
        ? verifyStore({ data, log, signingKey, space, onNotice: notice, ...against })
        : verifyBundle(bundle === "-" ? process.stdin : bundle, against));
      // A mistyped name must not pass for a sound space.
      if (result.ok && space !== undefined && !bundle && result.spaces.length === 0) await session.space();
      await session.print(result, showVerification);
      return result;
    },
    fails: ({ ok }) => !ok,
  }),
};
