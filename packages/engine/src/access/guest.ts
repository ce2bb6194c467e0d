import {
  type Grant,
  MinutebookError,
  opens,
  quote,
  type Restoration,
  readOptionsSchema,
  type SpacesOptions,
  spaceNameSchema,
  spacesOptionsSchema,
  type VerifyOptions,
  validate,
} from "@minutebook/core";
import { collect, statisticsOf } from "@minutebook/views";
import type { BundleSource } from "../audit/bundle.js";
import { restore } from "../audit/restore.js";
import type { Engine } from "../engine.js";
import { bookFeed, type FeedPages, spaceFeed } from "../feed/feeds.js";
import type { FullHandle } from "../handle.js";
import { Space } from "../space.js";

/** Whoever can open the store. */
export const OPERATOR: Grant = { role: "admin", spaces: [], prefixes: [""] };

/** A book as one grant opens it: its spaces alone, as its participant. Roles are for the caller to check. */
export class Guest {
  readonly grant: Grant;
  /** Told whenever one of its reads is answered from views that may be behind the log. */
  onStale: (() => void) | undefined;
  readonly #engine: Engine;

  constructor(engine: Engine, grant: Grant) {
    this.grant = grant;
    this.#engine = engine;
  }

  space(name: string): Space {
    return new Space(name, this.#handle(name));
  }

  async spaces(options: SpacesOptions): Promise<string[]> {
    const { prefix, after, limit = Infinity } = validate(spacesOptionsSchema, options, "Options");
    const { replica } = this.#engine;
    if ((await replica.catchUp(undefined, true)).stale) this.onStale?.();
    return collect(replica.views.spaceNames(prefix, after), limit, (name) =>
      opens(this.grant, name) ? name : undefined,
    );
  }

  /** How many messages of a space are hidden from it. The gaps between seqs tell as much. */
  async hiddenMessages(name: string): Promise<number> {
    const { lens } = await this.#handle(name).read(readOptionsSchema, {});
    return statisticsOf(lens, "message").hidden?.reduce((sum, isHidden) => sum + isHidden, 0) ?? 0;
  }

  /** The feed of one space, or of many if none is named, in pages of JSON. */
  feed(space: string | undefined, query: unknown, signal: AbortSignal): FeedPages {
    if (space === undefined) return bookFeed(this.#engine, this.grant, query, signal);
    return spaceFeed(this.#handle(space), query, signal);
  }

  restore(bundle: BundleSource, options: VerifyOptions): Promise<Restoration> {
    return restore(this.#engine, bundle, options, (name) => this.#handle(name));
  }

  #handle(name: string): FullHandle {
    const space = validate(spaceNameSchema, name, "The name of the space");
    const { id: key, role, participant, audience } = this.grant;
    const onStale = (): void => this.onStale?.();
    if (opens(this.grant, space)) return this.#engine.handle(space, { key, role, participant, audience, onStale });
    throw new MinutebookError("forbidden", `This key does not open the space ${quote(space)}. Use one that does.`);
  }
}
