import type {
  ListNamespacesOperation,
  MatchCondition,
  SearchItem,
  SearchOperation,
} from "@langchain/langgraph-checkpoint";
import { filterTest, LIMITS, type MessageRow } from "@minutebook/core";
import { newestFirst } from "../memory/documents.js";
import type { MemorySpace } from "../memory/space.js";
import { CHANNEL, itemOf, labelsOf } from "./items.js";

/** The most that one recall returns. */
const MOST_RANKED = 1000;

/** Items that match the query, best first and with a score, then the rest, newest first. */
export async function search(space: MemorySpace, operation: SearchOperation): Promise<SearchItem[]> {
  const { filter, limit = 10, offset = 0 } = operation;
  // Items are stored as JSON, so a date in the filter must be its text too.
  const passes = filterTest(JSON.parse(JSON.stringify(filter ?? {})), "filter");
  const seen = new Set<string | undefined>();
  const found: SearchItem[] = [];
  if (limit === 0) return found;
  for await (const row of candidates(space, operation, filter ? MOST_RANKED : Math.min(offset + limit, MOST_RANKED))) {
    if (seen.has(row.callId)) continue;
    seen.add(row.callId);
    const item = await itemOf(space, row);
    if (item && passes(item.value)) found.push({ ...item, score: row.score });
    if (found.length >= offset + limit) break;
  }
  return found.slice(offset);
}

async function* candidates(
  space: MemorySpace,
  { namespacePrefix, query }: SearchOperation,
  k: number,
): AsyncGenerator<MessageRow & { score?: number }> {
  const where = { channel: CHANNEL, metadata: labelsOf(namespacePrefix) };
  const question = query?.trim().slice(0, LIMITS.statementChars);
  // Items are no conversation: who stored one, and next to which other, says nothing of its worth.
  if (question) yield* (await space.recall(question, { k, where, signals: ["words", "meaning"], budget: 1 })).messages;
  yield* newestFirst(space, where, k);
}

export function selectNamespaces(all: readonly string[][], operation: ListNamespacesOperation): string[][] {
  const { matchConditions = [], maxDepth, offset = 0, limit = Number.POSITIVE_INFINITY } = operation;
  const matching = all.filter((namespace) => matchConditions.every((condition) => meets(namespace, condition)));
  const distinct = new Map(matching.map((each) => [each.slice(0, maxDepth).join(":"), each.slice(0, maxDepth)]));
  return [...distinct]
    .sort(([a], [b]) => a.localeCompare(b, "en"))
    .slice(offset, offset + limit)
    .map(([, namespace]) => namespace);
}

function meets(namespace: readonly string[], { matchType, path }: MatchCondition): boolean {
  const start = matchType === "prefix" ? 0 : namespace.length - path.length;
  return path.length <= namespace.length && path.every((label, at) => label === "*" || label === namespace[start + at]);
}
