import type { Target } from "../events/refs.js";
import type { EventInput } from "../events/types.js";
import type { InvalidationInput, Reason, VerdictInput } from "../events/verdicts.js";
import type { SpaceMethods } from "./index.js";
import type { Handlers } from "./operation.js";
import type { ProjectionDefinition, ProjectionOptions, ProjectionReader, ProjectionRow } from "./projections.js";
import type { Remark } from "./writer.js";
import type { AppendOptions, ImportedMessage, Receipt } from "./writes.js";

/** What a space has beside its operations: its name, and a short way to append each common event. */
export abstract class SpaceBase {
  readonly name: string;

  /** @internal */
  constructor(name: string) {
    this.name = name;
  }

  /**
   * One of the projections that the book was opened with. Pass its definition, and its rows have their type.
   *
   * @example
   * await team.projection("spoken").get("Ana", { asOf: 12 });
   */
  projection<Row = unknown>(projection: string | ProjectionDefinition<Row>): ProjectionReader<Row> {
    const name = typeof projection === "string" ? projection : projection.name;
    const space = this as unknown as { projectionRows(name: string, options: object): Promise<ProjectionRow<Row>[]> };
    const list = (options: ProjectionOptions = {}): Promise<ProjectionRow<Row>[]> =>
      space.projectionRows(name, options);
    // With no key it would be a list, so a missing one is made wrong.
    return { list, get: async (key, options) => (await list({ ...options, key: key ?? (null as never) }))[0]?.row };
  }

  /** Appends one message. */
  say(speaker: string, text: string, fields: Omit<ImportedMessage, "speaker" | "text"> = {}): Promise<Receipt> {
    return appendOne(this, { ...fields, type: "message", speaker, text });
  }

  /** Appends one verdict. */
  verdict(verdict: Omit<VerdictInput, "type">, options?: AppendOptions): Promise<Receipt> {
    return appendOne(this, { ...verdict, type: "verdict" }, options);
  }

  /** Withdraws an event, a premise or a range of versions, and all that rests on it. */
  invalidate(
    target: Target,
    reason: Reason,
    fields: Omit<InvalidationInput, "type" | "target" | "reason"> = {},
  ): Promise<Receipt> {
    return appendOne(this, { ...fields, type: "invalidation", target, reason });
  }

  /** Lifts one invalidation, by its id. */
  reinstate(invalidation: string, fields: Remark = {}): Promise<Receipt> {
    return appendOne(this, { ...fields, type: "reinstatement", invalidation });
  }

  /** Says that the later of two records does replace the earlier. */
  confirmLink(a: string, b: string, remark: Remark = {}): Promise<Receipt> {
    return appendOne(this, { ...remark, type: "link", between: [a, b], relation: "replaces" });
  }

  /** Says that two records are unrelated, which brings back the record and the verdicts that their link took down. */
  rejectLink(a: string, b: string, remark: Remark = {}): Promise<Receipt> {
    return appendOne(this, { ...remark, type: "link", between: [a, b], relation: "unrelated" });
  }
}

async function appendOne(space: SpaceBase, event: EventInput, options?: AppendOptions): Promise<Receipt> {
  return (await (space as unknown as SpaceMethods).append([event], options))[0] as Receipt;
}

/** The class of the library's spaces, or of the client's: each handler becomes a method. */
export function spaceClass<Target, Methods>(
  handlers: Handlers<Target, Methods>,
  operations: Readonly<Record<string, { args?: readonly string[] }>>,
): new (
  name: string,
  target: Target,
) => SpaceBase & Methods {
  class Space extends SpaceBase {
    readonly #target: Target;

    constructor(name: string, target: Target) {
      super(name);
      this.#target = target;
    }

    static {
      for (const [name, handle] of Object.entries<(target: Target, ...args: unknown[]) => unknown>(handlers)) {
        const optionsAt = operations[name]?.args?.length ?? 0;
        function value(this: Space, ...args: unknown[]): unknown {
          if (args[optionsAt] === undefined) args[optionsAt] = {};
          return handle(this.#target, ...args);
        }
        Object.defineProperty(Space.prototype, name, { value, writable: true, configurable: true });
      }
    }
  }
  return Space as never;
}
