// Turns JSON schemas into Python classes: pydantic models for results, and TypedDicts for what a caller passes.

export interface Schema {
  $ref?: string;
  type?: string | string[];
  const?: unknown;
  enum?: unknown[];
  anyOf?: Schema[];
  oneOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema | boolean;
}

type Side = "input" | "result";

const SCALARS: Record<string, string> = {
  string: "str",
  integer: "int",
  number: "float",
  boolean: "bool",
  null: "None",
};
const KEYWORDS = new Set("and as class for from global if import in is not or pass return with".split(" "));

export function snakeCase(name: string): string {
  const snake = name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
  return KEYWORDS.has(snake) ? `${snake}_` : snake;
}

export function pascalCase(name: string): string {
  return name.replace(/(?:^|[._-])(\w)/g, (_, first: string) => first.toUpperCase());
}

export function literal(value: unknown): string {
  return typeof value === "boolean" ? pascalCase(String(value)) : JSON.stringify(value);
}

export class PythonTypes {
  /** Each class comes after those that it uses. */
  readonly definitions = new Map<string, string>();
  /** Fields whose keys are the caller's own, and so keep their spelling. */
  readonly freeForm = new Set<string>();
  readonly #components: Record<string, Schema>;
  readonly #namesByBody = new Map<string, string>();

  constructor(components: Record<string, Schema>) {
    this.#components = components;
  }

  /** The annotation of a schema. A class that it needs is called `name`, unless an equal one exists. */
  of(schema: Schema, name: string, side: Side): string {
    if (schema.$ref) return this.#component(titleOf(schema), side);
    const choices = alternativesOf(schema);
    if (choices.length > 1) return this.#union(choices, name, side);
    const values = valuesOf(schema);
    // A later server may have more values, and its results must still be read.
    if (values)
      return (side === "input" ? "Literal[%]" : "Open[Literal[%]]").replace("%", values.map(literal).join(", "));
    if (schema.properties) return this.#class(schema, name, side);
    if (schema.type === "array") {
      return `${side === "input" ? "Sequence" : "list"}[${this.of(schema.items || {}, name, side)}]`;
    }
    if (schema.type !== "object") return SCALARS[String(schema.type)] ?? "Any";
    const value = typeof schema.additionalProperties === "object" ? schema.additionalProperties : {};
    return `${side === "input" ? "Mapping" : "dict"}[str, ${this.of(value, name, side)}]`;
  }

  /** The annotation of one field of the class `owner`. */
  field(schema: Schema, owner: string, field: string, side: Side): string {
    const type = this.of(schema, owner.replace(/(Input|Options|Result)$/, "") + pascalCase(field), side);
    if (side === "input" && /^(Any|Mapping)/.test(type)) this.freeForm.add(field);
    return type;
  }

  #component(title: string, side: Side): string {
    const name = side === "input" ? title.replace(/(Input)?$/, "Input") : title;
    if (this.definitions.has(name)) return name;
    const type = this.of(this.#components[title] ?? {}, name, side);
    if (type !== name) this.definitions.set(name, `${name} = ${type}`);
    return name;
  }

  /** A result's alternatives become one class, so that `event.text` needs no narrowing and a new type of event is read. */
  #union(choices: Schema[], name: string, side: Side): string {
    if (side === "result") {
      const objects = choices.flatMap((choice) => alternativesOf(this.#components[titleOf(choice)] ?? choice));
      const isMerged = choices.some(({ properties }) => properties) && objects.every(({ properties }) => properties);
      if (isMerged) return this.of(merged(objects), name, side);
      if (choices.every(valuesOf)) {
        return this.of({ enum: [...new Set(choices.flatMap((choice) => valuesOf(choice) ?? []))] }, name, side);
      }
      if (choices.every(({ items }) => items)) {
        return this.of({ type: "array", items: { anyOf: choices.map(({ items }) => items ?? {}) } }, name, side);
      }
    }
    const types = choices.map((choice) => {
      const tag = choice.properties?.type?.const;
      const fields = Object.keys(choice.properties ?? {});
      const own = tag ? pascalCase(String(tag)) : name.replace(/Input$/, "") + pascalCase(fields.at(-1) ?? "");
      return this.of(choice, own, side);
    });
    return types.includes("Any") ? "Any" : [...new Set(types)].join(" | ");
  }

  #class({ properties = {}, required = [] }: Schema, title: string, side: Side): string {
    const stem = required.join() === "id" && Object.keys(properties).length === 1 ? "EventRef" : title;
    let name = side === "input" && !/(Input|Options)$/.test(stem) ? `${stem}Input` : stem;
    let lines = Object.entries(properties).map(([field, schema]) => {
      const type = this.field(schema, name, field, side);
      if (required.includes(field)) return `    ${snakeCase(field)}: ${side === "input" ? `Required[${type}]` : type}`;
      const optional = `    ${snakeCase(field)}: ${type.replace(/ \| None$/, "")} | None`;
      return side === "input" ? optional : `${optional} = None`;
    });
    let base = side === "input" ? "TypedDict" : "Model";
    const common = this.definitions.get("ReadOptions")?.split("\n").slice(1);
    if (side === "input" && common?.every((line) => lines.includes(line))) {
      lines = lines.filter((line) => !common.includes(line));
      base = "ReadOptions";
      if (lines.length === 0) return base;
    }
    const body = `(${base}${side === "input" ? ", total=False" : ""}):\n${lines.join("\n") || "    pass"}`;
    const known = this.#namesByBody.get(body);
    if (known && !name.endsWith("Result")) return known;
    while (this.definitions.has(name)) name += "Item";
    this.#namesByBody.set(body, name);
    this.definitions.set(name, `class ${name}${body}`);
    return name;
  }
}

function titleOf({ $ref = "" }: Schema): string {
  return $ref.replace(/.*\//, "");
}

function valuesOf(schema: Schema): unknown[] | undefined {
  return "const" in schema ? [schema.const] : schema.enum;
}

function alternativesOf(schema: Schema): Schema[] {
  const listed = Array.isArray(schema.type) ? schema.type.map((type) => ({ ...schema, type })) : undefined;
  return (schema.anyOf ?? schema.oneOf ?? listed)?.flatMap(alternativesOf) ?? [schema];
}

/** Every field of any of the objects. Those that all of them require are required. */
function merged(objects: Schema[]): Schema {
  const fields = [...new Set(objects.flatMap(({ properties = {} }) => Object.keys(properties)))];
  const schemaOf = (field: string): Schema => {
    const [first = {}, ...rest] = objects.flatMap(({ properties }) => properties?.[field] ?? []);
    return rest.length === 0 ? first : { anyOf: [first, ...rest] };
  };
  return {
    properties: Object.fromEntries(fields.map((field) => [field, schemaOf(field)])),
    required: fields.filter((field) => objects.every(({ required }) => required?.includes(field))),
  };
}
