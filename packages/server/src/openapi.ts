import type { z } from "zod";
import { BYTES_TYPE, JSON_TYPE, LINES_TYPE } from "./http/body.js";
import { PROBLEM_TYPE, problemSchema } from "./http/problem.js";
import { type JsonSchema, jsonSchemaOf } from "./http/query.js";
import type { Route } from "./http/route.js";

export function openApiOf(routes: readonly Route[], named: Readonly<Record<string, z.ZodType>>): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const route of routes)
    paths[route.path] = { ...paths[route.path], [route.method.toLowerCase()]: operationOf(route) };
  const schemas = Object.entries(named).map(([name, schema]) => {
    return [name, jsonSchemaOf(schema, name.endsWith("Input") ? "input" : "output")] as const;
  });
  const names = new Map(schemas.map(([name, schema]) => [JSON.stringify(schema), name]));
  return {
    openapi: "3.1.0",
    info: {
      title: "Minutebook",
      version: "1",
      description: "Event-sourced memory for conversations among many people and agents.",
    },
    paths: withRefs(paths, names),
    components: {
      schemas: Object.fromEntries(schemas.map(([name, schema]) => [name, withRefs(schema, names)])),
      securitySchemes: { key: { type: "http", scheme: "bearer", description: "Needed once any key has been made." } },
      responses: {
        problem: { description: "An RFC 9457 problem.", content: content(PROBLEM_TYPE, problemSchema, "output") },
      },
    },
  };
}

/** Replaces each part that equals a named schema by a reference to it. */
function withRefs(value: object, names: ReadonlyMap<string, string>): object {
  const replace = (part: unknown): unknown => {
    if (typeof part !== "object" || part === null) return part;
    const name = names.get(JSON.stringify(part));
    return name ? { $ref: `#/components/schemas/${name}` } : withRefs(part, names);
  };
  if (Array.isArray(value)) return value.map(replace);
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, replace(part)]));
}

function operationOf(route: Route): object {
  const { name, method, path, role, everySpace, summary, input, lines, output, produces = JSON_TYPE } = route;
  const inPath = Array.from(path.matchAll(/\{(\w+)\}/g), ([, each]) => ({
    name: each,
    in: "path",
    required: true,
    schema: { type: "string" },
  }));
  const body =
    route.upload === "bytes"
      ? { [BYTES_TYPE]: {} }
      : {
          ...(input && !route.upload && content(JSON_TYPE, input, "input")),
          ...(lines && content(LINES_TYPE, lines, "input")),
        };
  return {
    operationId: name,
    summary,
    ...(role !== "anyone" && { description: `Needs the role ${role}${everySpace ? ", in every space" : ""}.` }),
    security: role === "anyone" ? [] : [{ key: [role] }],
    "x-args": route.args,
    "x-writes": route.writes,
    "x-long-running": route.longRunning,
    "x-costly": route.costly,
    parameters: [...inPath, ...(input && (method !== "POST" || route.upload) ? queryParameters(input) : [])],
    ...(method === "POST" && (input || lines) && { requestBody: { required: true, content: body } }),
    responses: {
      200: { description: "Success.", content: content(produces, output, "output") },
      default: { $ref: "#/components/responses/problem" },
    },
  };
}

function queryParameters(input: z.ZodType): object[] {
  const { properties = {}, required = [] } = jsonSchemaOf(input, "input");
  return Object.entries(properties).map(([name, field]) => {
    const { description, ...schema } = field as JsonSchema;
    const isJson = schema.type === "object" || schema.type === "array";
    const shape = isJson ? { content: { [JSON_TYPE]: { schema } } } : { schema };
    return { name, in: "query", required: required.includes(name), description, ...shape };
  });
}

function content(type: string, schema: z.ZodType, io: "input" | "output"): object {
  return { [type]: { schema: jsonSchemaOf(schema, io) } };
}
