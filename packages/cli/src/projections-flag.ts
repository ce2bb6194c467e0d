import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { MinutebookError, messageOf, type ProjectionDefinition } from "@minutebook/core";
import { Option } from "commander";

export function projectionsOption(): Option {
  return new Option("--projections <module>", "a JavaScript module that exports your own projections").env(
    "MINUTEBOOK_PROJECTIONS",
  );
}

/** Every projection that a module exports, alone or in a list. */
export async function loadProjections(file: string | undefined): Promise<ProjectionDefinition[] | undefined> {
  if (file === undefined) return undefined;
  const exported: object = await import(pathToFileURL(resolve(file)).href).catch((cause: unknown) => {
    throw new MinutebookError("invalid", `Cannot load the projections in ${file}: ${messageOf(cause)}`, { cause });
  });
  const found = new Set<ProjectionDefinition>(
    Object.values(exported)
      .flat()
      .filter((each) => "fold" in Object(each)),
  );
  if (found.size > 0) return [...found];
  throw new MinutebookError("invalid", `${file} exports no projection. Export what defineProjection returns.`);
}
