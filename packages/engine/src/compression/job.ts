import { hasCode, messageOf } from "@minutebook/core";
import { eventsByType, Lens, policyOf, standingChanges } from "@minutebook/views";
import type { Job } from "../background/scheduler.js";
import type { SpaceHandle } from "../handle.js";
import type { Bookmark } from "./consolidate.js";
import { renewalOf } from "./renew.js";

const MEMORIES_A_STEP = 16;

interface Progress {
  /** The certificate and the standings under which the bookmark holds. */
  epoch: string;
  bookmark?: Bookmark;
  passed: number;
}

/**
 * Consolidates spaces as they grow: those whose policy says so, which it also certifies, and with `consolidate: true` all
 * that have a certificate. Any other loads nothing and keeps no state.
 */
export class ConsolidationJob implements Job {
  readonly #handleOf: (space: string) => SpaceHandle<"chat" | "replica">;
  readonly #progress = new Map<string, Progress>();
  readonly #noticed = new Set<string>();

  constructor(handleOf: (space: string) => SpaceHandle<"chat" | "replica">) {
    this.#handleOf = handleOf;
  }

  hasPassed(space: string, seq: number): boolean {
    const handle = this.#handleOf(space);
    const rows = handle.current();
    const isAsked = handle.services.options.consolidate && eventsByType.count(rows.view, ["certificate"], seq) > 0;
    return !(isAsked || policyOf(rows).summaries === "auto") || (this.#progress.get(space)?.passed ?? 0) >= seq;
  }

  async step(space: string): Promise<number | undefined> {
    const handle = this.#handleOf(space);
    if (this.hasPassed(space, handle.current().row.head)) return undefined;
    const lens = new Lens(await handle.fresh());
    const { announceVersions } = await import("./compressors.js");
    const { consolidateUnder, newBookmark } = await import("./consolidate.js");
    await announceVersions(handle);
    const certificate = await (await import("./current-certificate.js")).currentCertificate(handle);

    const epoch = `${certificate?.seq} ${standingChanges(lens)}`;
    const before = this.#progress.get(space);
    const bookmark = (before?.epoch === epoch && before.bookmark) || newBookmark();
    const progress = { epoch, bookmark, passed: before?.passed ?? 0 };
    this.#progress.set(space, progress);
    try {
      const rows = handle.current();
      const renewal = !certificate && policyOf(rows).summaries === "auto" && renewalOf(new Lens(rows));
      if (renewal && (await (await import("./certify.js")).certify(handle, renewal)).decision === "deploy") return 0;
      const result = certificate && (await consolidateUnder(handle, certificate, { limit: MEMORIES_A_STEP }, bookmark));
      if (result?.drift.alarm)
        this.#notify(handle, `Drift took certificate ${result.certificate} down. Run certify again.`);
      if (bookmark.lanes.size > 0) return 0;
    } catch (error) {
      // Trying again would not supply a missing compressor.
      if (!hasCode(error, "invalid")) throw error;
      this.#notify(handle, messageOf(error));
    }
    progress.passed = lens.position;
    return undefined;
  }

  #notify({ services }: SpaceHandle, notice: string): void {
    if (!this.#noticed.has(notice)) services.notify(notice);
    this.#noticed.add(notice);
  }
}
