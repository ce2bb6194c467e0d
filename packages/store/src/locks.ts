/*
 * LMDB tells who has a file open by POSIX locks on its `lock.mdb`: a shared one on byte 0, and one for each process on
 * the byte at its pid. POSIX drops all of a process's locks on a file when any of its code closes that file, as a copy
 * or a search of the folder does. The next process then takes itself to be alone. It sets up the write mutex anew
 * while another may hold it, forgets readers whose pages it then reuses, and destroys the mutexes as it leaves.
 *
 * Linux also has locks that belong to one descriptor, and that others see alike. So the same two bytes are held by those.
 */
import { closeSync, openSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

interface Locking {
  tryLock(descriptor: number, offset: number, length: number, options: { shared: boolean }): boolean;
  unlock(descriptor: number, offset: number, length: number): void;
}

// Windows never drops a lock so. macOS has no such locks, and the library has no build for some kinds of Linux. Its
// version is pinned, since 1.6 crashes Node 20.
export const locking = process.platform === "linux" ? load() : undefined;

/** Without the locks, only the threads of one process can be sure to open a busy file safely. */
export const isSharedSafely = locking !== undefined;

function load(): Locking | undefined {
  try {
    return createRequire(import.meta.url)("fs-native-extensions") as Locking;
  } catch {
    return undefined;
  }
}

/**
 * For a file that LMDB has opened and read. Call the result just after closing it. The last to close a file would
 * otherwise destroy its mutexes, which a process that is opening it at that moment then takes for sound.
 */
export function holdLocks(folder: string): () => void {
  if (!locking) return () => {};
  const path = join(folder, "lock.mdb");
  const [kept, spare] = [openSync(path, "r"), openSync(path, "r")];
  locking.tryLock(kept, 0, 1, { shared: true });
  // LMDB's own lock on the pid's byte excludes any other, so it is dropped on purpose.
  closeSync(spare);
  locking.tryLock(kept, process.pid, 1, { shared: true });
  return () => closeSync(kept);
}
