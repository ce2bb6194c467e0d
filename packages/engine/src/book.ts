import {
  type AnyFeedName,
  type BookChangesOptions,
  type Change,
  type Grant,
  nameSchema,
  type Restoration,
  type SpacesOptions,
  type VerifyOptions,
  type ViewName,
  validate,
} from "@minutebook/core";
import { GrantedBook } from "./access/granted-book.js";
import { Keys } from "./access/keys.js";
import { backup } from "./audit/backup.js";
import type { BundleSource } from "./audit/bundle.js";
import { type Health, healthOf } from "./cluster/health.js";
import { Publisher } from "./cluster/publisher.js";
import type { Location } from "./cluster/shard.js";
import { Engine } from "./engine.js";
import { changesOf } from "./feed/feeds.js";
import { checkOpenOptions, type OpenOptions } from "./options.js";
import type { Space } from "./space.js";
import { OPERATOR } from "./tenants/handle.js";
import type { TenantMethods } from "./tenants/methods.js";
import { keepUp } from "./tenants/upkeep.js";
import { Vitals } from "./vitals.js";

class BookBase {
  readonly keys: Keys;
  /** @internal */
  readonly vitals: Vitals;
  readonly #engine: Engine;

  /** @internal */
  constructor(engine: Engine) {
    this.keys = new Keys(engine);
    this.vitals = new Vitals(engine);
    this.#engine = engine;
  }

  space(name: string): Space {
    return this.withGrant().space(name);
  }

  /** The names of the spaces that hold events, sorted. */
  spaces(options: SpacesOptions = {}): Promise<string[]> {
    return this.withGrant().spaces(options);
  }

  /** One feed of a view of many spaces, new ones included. Its rows are keyed by `space` and `id`. */
  changes<V extends AnyFeedName>(options: BookChangesOptions<V>): AsyncIterableIterator<Change<V>> {
    return changesOf(options, (query, signal) => this.withGrant().feed(undefined, query, signal));
  }

  /** Which partition a space is in, and whether this node or which peer holds it. */
  locate(space: string): Location {
    return this.#engine.replica.shard.locate(validate(nameSchema, space, "The name of the space"));
  }

  /** How this node stands with the log: each partition's lag or fault, and the records that it skips. */
  health(): Promise<Health> {
    return healthOf(this.#engine.replica);
  }

  /** @internal Publishes the changes of views to Kafka topics, until the book closes. */
  publish(to: string, views: readonly ViewName[], replay = false): Promise<Publisher[]> {
    return Promise.all(views.map((view) => Publisher.start(this.#engine, to, view, replay)));
  }

  /** @internal The book as a key opens it. */
  withGrant(grant: Grant = OPERATOR): GrantedBook {
    return new GrantedBook(this.#engine, grant);
  }

  /** Folds the views again from the log. No model is called. Appends and reads go on meanwhile, in every process. */
  rebuild(): Promise<void> {
    return this.#engine.rebuild();
  }

  /** Verifies a bundle and appends it, byte for byte, to its space, which must be empty or hold its beginning. */
  restore(bundle: BundleSource, options: VerifyOptions = {}): Promise<Restoration> {
    return this.withGrant().restore(bundle, options);
  }

  /** Copies the embedded log to a new folder, which opens as a store. Other processes may keep writing. */
  backup(folder: string): Promise<{ folder: string }> {
    return backup(this.#engine, folder);
  }

  /** Waits for appends under way. Background work stops where it is, and goes on when the store is next opened. */
  close(): Promise<void> {
    return this.#engine.close();
  }
}

/** An open store, holding any number of spaces. */
export interface Book extends BookBase, TenantMethods {}

/**
 * Opens a store, creating it if need be. Several processes may have one open at once.
 *
 * @example
 * const book = await open({ data: ".minutebook" });
 * await book.space("launch").say("Ana", "Bo is allergic to peanuts.");
 * await book.close();
 */
export async function open(options: OpenOptions = {}): Promise<Book> {
  const book = new BookBase(await Engine.open(checkOpenOptions(options)));
  await keepUp(book.withGrant());
  return Object.assign(book, book.withGrant().tenants);
}
