import type { ListNamespacesOperation, MatchCondition } from "@langchain/langgraph-checkpoint";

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
