export { some } from "@minutebook/core";

export function count(number: number, noun: string, plural = `${noun}s`): string {
  return `${number.toLocaleString("en")} ${number === 1 ? noun : plural}`;
}

/** To the minute, in UTC. */
export function minute(iso: string): string {
  return iso.slice(0, 16).replace("T", " ");
}

export function duration(ms: number): string {
  const units = { day: 86_400_000, hour: 3_600_000, minute: 60_000 };
  const [unit, size] = Object.entries(units).find(([, each]) => ms >= 2 * each) ?? ["second", 1000];
  return count(Math.round(ms / size), unit);
}

export function orElse(lines: readonly string[], empty: string): readonly string[] {
  return lines.length > 0 ? lines : [empty];
}

export function section(heading: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [heading, ...lines.map((line) => `  ${line}`)] : [];
}

/** Shows a list, or says that it is empty. */
export function listOf<T>(show: (row: T) => string | string[], empty: string): (rows: T[]) => readonly string[] {
  return (rows) => orElse(rows.flatMap(show), empty);
}
