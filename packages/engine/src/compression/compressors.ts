import {
  type Candidate,
  type Compressor,
  choose,
  compressorCatalogue,
  labelOf,
  premiseOf,
  SCORER_PREMISE,
  SCORER_VERSION,
} from "@minutebook/certify";
import { type Draft, oneLine, type Premise } from "@minutebook/core";
import { citing, currentVersionOf, Lens, recordRow } from "@minutebook/views";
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

export function candidatesOf(
  services: BookServices<"chat">,
  lens: Lens,
  names: readonly string[] | undefined,
): Candidate[] {
  return choose([...compressorsOf(services), writersRecords(lens)], names);
}

/** What the Writer kept of a memory: each intact record that cites one of its messages, under its source's name. */
function writersRecords(lens: Lens): Candidate {
  return {
    name: "records",
    version: "1",
    textOf(memory) {
      const lines = new Map<number, string>();
      for (const { source, speaker } of memory) {
        for (const entry of citing(lens, source)) {
          const row = recordRow(lens, entry);
          if (!row || row.status === "withdrawn") continue;
          const isOwn = row.source === lens.eventOf("message", lens.entry(source))?.speaker;
          if (isOwn || !lines.has(row.seq))
            lines.set(row.seq, `${labelOf(isOwn ? speaker : row.source)}: ${oneLine(row.text)}`);
        }
      }
      return [...lines.values()].join("\n");
    },
  };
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
