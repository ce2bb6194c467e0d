import { type ContextResult, oneLine, promptString, type SummaryRow } from "@minutebook/core";
import type { Lens } from "@minutebook/views";

type Kind = Exclude<ContextResult["items"][number]["kind"], "original">;

const LABELS: Readonly<Record<Kind, string>> = {
  certified: "certified summary",
  borrowed: "summary under a borrowed certificate",
  uncertified: "UNCERTIFIED summary",
};

/** Sets summaries out for a prompt. As with a message, all that people wrote stands inside one JSON string. */
export class SummaryLines {
  readonly #lens: Lens;
  readonly #borrowed = new Map<string, boolean>();

  constructor(lens: Lens) {
    this.#lens = lens;
  }

  kindOf({ certified, certificate }: SummaryRow): Kind {
    if (!certified) return "uncertified";
    if (!this.#borrowed.has(certificate)) {
      // A borrowed certificate is always public, so one that the viewer cannot see is not borrowed.
      const entry = this.#lens.find(certificate);
      this.#borrowed.set(certificate, Boolean(entry && this.#lens.eventOf("certificate", entry)?.borrowed));
    }
    return this.#borrowed.get(certificate) ? "borrowed" : "certified";
  }

  line(summary: SummaryRow): string {
    const ends = [summary.supports[0], summary.supports.at(-1)].flatMap((ref) => {
      const entry = ref && this.#lens.find(ref.id);
      const message = entry && this.#lens.eventOf("message", entry);
      return entry && message ? [{ ...message, localMs: entry.timeMs + (message.utcOffsetMinutes ?? 0) * 60_000 }] : [];
    });
    const days = [...new Set(ends.map(({ localMs }) => new Date(localMs).toISOString().slice(0, 10)))].join(" to ");
    const { channel, audience } = ends[0] ?? {};
    const where = `${channel === undefined ? "" : ` in ${promptString(channel)}`}${audience ? " (private)" : ""}`;
    const what = `${LABELS[this.kindOf(summary)]} of ${summary.supports.length} messages`;
    return oneLine(`[${summary.id}] ${days} ${what}${where}: ${promptString(summary.text ?? "")}`);
  }
}
