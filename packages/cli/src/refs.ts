import { hasCode, type Ref, type Target } from "@minutebook/core";
import type { Space } from "@minutebook/engine";

const RANGE = /[<>=^~*|\s]|^x$|\.x(?:\.|$)/i;

/** `name@version` is a premise, unless the space has an event with that id. Anything else is an id. */
export async function targetOf(space: Space, text: string): Promise<Target> {
  const at = text.lastIndexOf("@");
  if (at < 1) return { id: text };
  const event = await space
    .get(text)
    .catch((error: unknown) => (hasCode(error, "not_found") ? undefined : Promise.reject(error)));
  if (event) return { id: text };
  const [name, version] = [text.slice(0, at), text.slice(at + 1)];
  return RANGE.test(version) ? { name, range: version } : { name, version };
}

export function isRef(target: Target): target is Ref {
  return !("range" in target);
}
