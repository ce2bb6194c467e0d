/** The audiences that a viewer must belong to, all of them, to see an item. Sorted ids; empty when it is public. */
export type Scope = readonly string[];

export const PUBLIC: Scope = [];

/** No audience has this id, so no viewer is admitted. For events that speak of other people's reads and requests. */
export const OPERATORS: Scope = ["operators"];

/** What is derived from all of them is visible only to those who may see each. */
export function joinScopes(scopes: readonly Scope[]): Scope {
  const widest = scopes.reduce((most, scope) => (scope.length > most.length ? scope : most), PUBLIC);
  if (scopes.every((scope) => scope === widest || scope.length === 0)) return widest;
  const audiences = new Set(widest);
  for (const scope of new Set(scopes)) for (const audience of scope) audiences.add(audience);
  return audiences.size === widest.length ? widest : [...audiences].sort();
}

/** Whether `inner` asks for no audience that `outer` does not. */
export function isWithin(inner: Scope, outer: Scope): boolean {
  return joinScopes([inner, outer]).length === outer.length;
}
