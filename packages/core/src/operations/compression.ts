import { z } from "zod";
import * as api from "../reads/index.js";
import { operation } from "./operation.js";

export const COMPRESSION_OPERATIONS = {
  /**
   * Measures compressors on the space's own history, and logs a certificate or a refusal.
   *
   * @example
   * if ((await team.certify()).decision === "deploy") await team.consolidate();
   */
  certify: operation<(options?: api.CertifyOptions) => Promise<api.CertificateRow>>({
    route: "POST /certify",
    role: "admin",
    summary: "Measure compressors on the space's history, and log a certificate or a refusal",
    input: api.certifyOptionsSchema,
    output: api.certificateRowSchema,
    writes: "once",
    longRunning: true,
  }),
  /** Adopts another space's certificate, marked as borrowed. It is watched for drift on this space's summaries. */
  borrowCertificate: operation<(options: api.BorrowOptions) => Promise<api.CertificateRow>>({
    route: "POST /borrow",
    role: "admin",
    summary: "Adopt the certificate of another space, which the key must open too",
    input: api.borrowOptionsSchema,
    output: api.certificateRowSchema,
    writes: "once",
  }),
  /** Allows a compressor in spite of a refusal. All that it writes is marked as uncertified. */
  overrideRefusal: operation<(options: api.OverrideOptions) => Promise<api.CertificateRow>>({
    route: "POST /override",
    role: "admin",
    summary: "Allow a compressor in spite of its refusal. All that it writes is marked as uncertified",
    input: api.overrideOptionsSchema,
    output: api.certificateRowSchema,
    writes: "once",
  }),
  /** Summarises what has no summary yet. Throws `conflict` unless a certificate stands. */
  consolidate: operation<(options?: api.ConsolidateOptions) => Promise<api.Consolidation>>({
    route: "POST /consolidate",
    role: "admin",
    summary: "Summarise what has no summary yet, if a certificate stands",
    input: api.consolidateOptionsSchema,
    output: api.consolidationSchema,
    writes: "idempotent",
    longRunning: true,
  }),
  /** The latest history that fits a budget of tokens: summaries where they stand, and originals elsewhere. */
  context: operation<(options?: api.ContextOptions) => Promise<api.ContextResult>>({
    route: "GET /context",
    role: "reader",
    summary: "The latest history within a budget of tokens: summaries where they stand, and originals elsewhere",
    input: api.contextOptionsSchema,
    output: api.contextResultSchema,
  }),
  /** Certificates, refusals and overrides, each with its status. */
  certificates: operation<(options?: api.CompressionListOptions) => Promise<api.CertificateRow[]>>({
    route: "GET /certificates",
    role: "reader",
    summary: "Certificates, refusals and overrides, each with its status",
    input: api.compressionListSchema,
    output: z.array(api.certificateRowSchema),
  }),
  /** Summaries, also those that were not kept. The ones that stand, unless `status` asks for others. */
  summaries: operation<(options?: api.CompressionListOptions) => Promise<api.SummaryRow[]>>({
    route: "GET /summaries",
    role: "reader",
    summary: "The summaries that stand, also those that were scored and not kept",
    input: api.compressionListSchema,
    output: z.array(api.summaryRowSchema),
  }),
};
