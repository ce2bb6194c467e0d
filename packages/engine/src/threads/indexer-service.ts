// Where the indexer's thread begins. Appends wait while it loads, so it is bundled apart, as one file.
import type { MessagePort } from "node:worker_threads";
import { Views } from "@minutebook/views/folding";
import { received, type SentEntry } from "./sent-entries.js";
import { serve } from "./serve.js";

await serve(({ folder, log, offers }: { folder: string; log: string; offers: MessagePort }) => {
  const views = new Views(folder, log);
  return {
    fold: (partition: number, after: number, entries: SentEntry[]) =>
      views.fold(partition, after, { [Symbol.iterator]: () => received(partition, entries, offers) }),
    close: () => views.close(),
  };
});
