/** Whether the process of this machine that left a note at `atMs` is still running. */
export function isAlive({ pid, atMs }: { pid: number; atMs: number }): boolean {
  // After a restart in a container, the dead process has the same pid.
  if (pid === process.pid) return atMs >= Date.now() - 1000 * process.uptime();
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
