/** What one append may hold. The same on every log, so that any store can be copied to any other. */
export const LIMITS = {
  /** One encoded commit. Under the 1 MB that Kafka and EventStoreDB take by default. */
  commitBytes: 950_000,
  /** As many short messages fit `commitBytes`. */
  commitEvents: 3_000,
  /** A message's text, in UTF-8. */
  textBytes: 524_288,
  /** A record's text, a claim, a note or a question. */
  statementChars: 16_384,
  /** An id, a space, a speaker, a channel, a premise's name or version. */
  nameChars: 256,
  /** The refs of one list, or the members of one audience. */
  listItems: 10_000,
  metadataBytes: 65_536,
  metadataDepth: 32,
  /** The different audiences of the private messages that one record or verdict rests on. */
  audiences: 500,
  /** The rows that settling one commit may read, beyond two passes over the support graph of its space. */
  commitSteps: 5_000_000,
  /** The spaces of one `book.recall`. */
  recallSpaces: 50,
} as const;

/** What one read may do. */
export const READ_BOUNDS = {
  /** The refs on the paths of one result's causes. */
  causeSteps: 100_000,
  /** The edges that `recheck` or `exposure` follows. */
  graphSteps: 5_000_000,
  /** In one space, for a key that may not write: the receipts that it asks for, and those that a policy demands. */
  receiptsADay: 100,
  receiptBytesADay: 250_000_000,
} as const;
