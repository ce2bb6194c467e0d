import { type Compressor, compressorCatalogue, premiseOf, SCORER_PREMISE, SCORER_VERSION } from "@minutebook/certify";
import type { Draft, Premise } from "@minutebook/core";
import { currentVersionOf, Lens } from "@minutebook/views";
import { withId } from "../append/plan.js";
import type { BookServices, SpaceHandle } from "../handle.js";

export const SCORER: Premise = { name: SCORER_PREMISE, version: SCORER_VERSION };
export const TIMEOUT_MS = 60_000;

const catalogueOf = ({ options, chat }: BookServices<"chat">): Compressor[] =>
  compressorCatalogue(options.compressors, chat);

/** Every compressor that this process can run. A command comes from its options alone, never from the log. */
export function compressorsOf(services: BookServices<"chat">): readonly Compressor[] {
  return services.perBook(catalogueOf);
}

/** The `version` events that make these premises current. */
export function versionEvents(lens: Lens, premises: readonly Premise[]): Draft[] {
  const changed = premises.filter(({ name, version }) => currentVersionOf(lens, name) !== version);
  return changed.map((premise) => ({ type: "version", ...premise }));
}

const announced = (): Set<string> => new Set();

/**
 * Tells the log which versions this process runs, where it knows of others. That takes their certificates down. It is
 * done once for each space, or two nodes that disagree would answer each other for ever.
 */
export async function announceVersions(handle: SpaceHandle<"chat">): Promise<void> {
  const { services, space } = handle;
  const spaces = services.perBook(announced);
  if (spaces.has(space)) return;
  const lens = new Lens(await handle.fresh());
  const own = compressorsOf(services).map(({ name, version }) => premiseOf({ compressor: name, version }));
  const known = [SCORER, ...own].filter(({ name }) => currentVersionOf(lens, name) !== undefined);
  const proposals = versionEvents(lens, known).map(withId);
  if (proposals.length > 0) await handle.commit({ proposals });
  spaces.add(space);
}
