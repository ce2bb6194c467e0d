// The ledger rejects a header that its schema refuses, so a change to a schema can renumber a stored space.
import { createHash } from "node:crypto";
import * as core from "@minutebook/core";
import { expect, it } from "vitest";
import { z } from "zod";

function fingerprint(schema) {
  const json = z.toJSONSchema(schema, {
    unrepresentable: "any",
    override: ({ jsonSchema }) => delete jsonSchema.description,
  });
  return createHash("sha256").update(core.canonicalJson(json)).digest("hex").slice(0, 12);
}

const ADVICE = `What is stored has changed. Make sure that versionsFor names it, keep reading the earlier version as it
was, add a golden store, and only then pin the new fingerprints`;

it("keeps the stored schemas of a format as they are", () => {
  expect(
    {
      format: core.LATEST.format,
      rules: core.LATEST.rules,
      commit: fingerprint(core.commitHeadSchema),
      headers: Object.fromEntries(core.headerSchema.options.map((each) => [each.shape.type.value, fingerprint(each)])),
      checkpoint: fingerprint(core.checkpointSchema),
      proof: fingerprint(core.proofSchema),
      bundle: fingerprint(core.bundleHeadSchema),
    },
    ADVICE,
  ).toEqual({
    format: 2,
    rules: 2,
    commit: "02724c86ed79",
    headers: {
      alias: "46921960d98c",
      certificate: "9388fc4749a5",
      confirmation: "d2ec56b4342c",
      dependency: "f63fa53b263d",
      erasure: "cbac8a385326",
      invalidation: "2a54154fd698",
      message: "c9b5320fd012",
      policy: "29dee9ba2f96",
      receipt: "5701d88081c3",
      record: "3b06faa547b6",
      link: "175abc697b89",
      repeat: "507e0ea5b24d",
      reinstatement: "7dd8d5113039",
      summary: "3f224ed01256",
      verdict: "7c71924d874a",
      version: "46b16075a78d",
      writer_pass: "ed220ed05a4c",
      writer_run: "b6ef651436e6",
    },
    checkpoint: "6128f4e4f3a9",
    proof: "02e8618cdcf9",
    bundle: "18d03b1a7d63",
  });
});
