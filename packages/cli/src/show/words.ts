/** What is printed. Lists are flattened, and what is false or undefined is left out. */
export type Lines = string | false | undefined | readonly Lines[];

export function linesOf(lines: Lines): string[] {
  return typeof lines === "string" ? [lines] : lines ? lines.flatMap(linesOf) : [];
}

export function orElse(lines: Lines, empty: string): string[] {
  const all = linesOf(lines);
  return all.length > 0 ? all : [empty];
}

/** Nothing, if there are no lines under the heading. */
export function section(heading: string, lines: Lines): string[] {
  const indented = linesOf(lines).map((line) => `  ${line}`);
  return indented.length > 0 ? [heading, ...indented] : [];
}

/** Shows a list, or says that it is empty. */
export function listOf<T>(show: (row: T) => Lines, empty: string): (rows: readonly T[]) => Lines {
  return (rows) => orElse(rows.map(show), empty);
}

/** To the minute, in UTC. */
export function minute(iso: string): string {
  return iso.slice(0, 16).replace("T", " ");
}
