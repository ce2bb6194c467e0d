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
import { visit } from "../cluster/visit.js";
import type { Engine } from "../engine.js";
import { bookFeed, spaceFeed } from "../feed/feeds.js";
import type { FeedPages } from "../feed/pages.js";
import type { FullHandle } from "../handle.js";
import { Space } from "../space.js";
import type { BookHandle } from "../tenants/handle.js";
import { type TenantMethods, tenantMethods } from "../tenants/methods.js";

/** A book as one grant opens it: its spaces alone, as its participant. Roles are for the caller to check. */
export class GrantedBook implements BookHandle {
  readonly grant: Grant;
  /** Told whenever one of its reads is answered from views that may be behind the log. */
  onStale: (() => void) | undefined;
  /** Told of each space that it is about to serve, and may refuse. */
  onServing: ((space: string) => void) | undefined;
  readonly services: Engine;

  constructor(engine: Engine, grant: Grant) {
    this.grant = grant;
    this.services = engine;
  }

  space(name: string): Space {
    return new Space(name, this.served(name));
  }

  get tenants(): TenantMethods {
    return tenantMethods(this);
  }

  async spaces(options: SpacesOptions): Promise<string[]> {
    const { prefix, after, limit = Infinity } = validate(spacesOptionsSchema, options, "Options");
    const { replica } = this.services;
    if ((await replica.catchUp(undefined, true)).stale) this.onStale?.();
    return collect(replica.views.spaceNames(prefix, after), limit, (name) =>
      opens(this.grant, name) ? name : undefined,
    );
  }

  /** How many messages of a space are hidden from it. The gaps between seqs tell as much. */
  async hiddenMessages(name: string): Promise<number> {
    const { lens } = await this.handle(name).read(readOptionsSchema, {});
    return statisticsOf(lens, "message").hidden?.reduce((sum, isHidden) => sum + isHidden, 0) ?? 0;
  }

  /** The feed of one space, or of many if none is named, in pages of JSON. */
  feed(space: string | undefined, query: unknown, signal: AbortSignal): FeedPages {
    if (space === undefined) return bookFeed(this.services, this.grant, query, signal);
    return spaceFeed(this.handle(space), query, signal);
  }

  restore(bundle: BundleSource, options: VerifyOptions): Promise<Restoration> {
    return restore(this, bundle, options);
  }

  async visit<T>(wants: (space: string) => boolean, work: (book: BookHandle) => Promise<T>): Promise<T> {
    const result = await visit(this.services, wants, (engine) => work(new GrantedBook(engine, this.grant)));
    // This node has its own copies of whatever the visit erased.
    await this.services.eraser.finish();
    return result;
  }

  served(name: string): FullHandle {
    const handle = this.handle(name);
    this.onServing?.(handle.space);
    return handle;
  }

  handle(name: string): FullHandle {
    const space = validate(spaceNameSchema, name, "The name of the space");
    const { id: key, role, participant, audience } = this.grant;
    const onStale = (): void => this.onStale?.();
    if (opens(this.grant, space)) return this.services.handle(space, { key, role, participant, audience, onStale });
    throw new MinutebookError("forbidden", `This key does not open the space ${quote(space)}. Use one that does.`);
  }
}
