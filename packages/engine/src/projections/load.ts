import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import {
  MinutebookError,
  messageOf,
  type ProjectionDefinition,
  projectionDefinitionSchema,
  validate,
} from "@minutebook/core";
import { z } from "zod";

const isUnique = (all: { name: string }[]): boolean => new Set(all.map(({ name }) => name)).size === all.length;
const schema = z.object({ projections: z.array(projectionDefinitionSchema).refine(isUnique, "has two of one name") });

export interface Definitions {
  definitions: readonly ProjectionDefinition[];
  /** The file that exports them, if they came from one. */
  module?: string;
}

export async function loadProjections(given: readonly ProjectionDefinition[] | string = []): Promise<Definitions> {
  const definitions = typeof given === "string" ? await exportsOf(given) : given;
  validate(schema, { projections: definitions }, "Options of open");
  return { definitions, module: typeof given === "string" ? resolve(given) : undefined };
}

/** Every projection that a module exports, alone or in a list. */
async function exportsOf(file: string): Promise<ProjectionDefinition[]> {
  const exported: object = await import(pathToFileURL(resolve(file)).href).catch((cause: unknown) => {
    throw new MinutebookError("invalid", `Cannot load the projections in ${file}: ${messageOf(cause)}`, { cause });
  });
  const found = [...new Set(Object.values(exported).flat())].filter((each) => "fold" in Object(each));
  if (found.length > 0) return found;
  throw new MinutebookError("invalid", `${file} exports no projection. Export what defineProjection returns.`);
}
