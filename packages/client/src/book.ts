import type {
  BOOK_OPERATIONS,
  KEY_OPERATIONS,
  MANY_SPACE_OPERATIONS,
  MethodsOf,
  QUOTA_OPERATIONS,
  RETENTION_OPERATIONS,
} from "@minutebook/core";
import { toStream } from "./encoding.js";
import { followFeed } from "./feed.js";
import { call, forEachOperation } from "./operations.js";
import { RemoteSpace } from "./space.js";
import { type ConnectOptions, Transport } from "./transport.js";

type BookMethods = MethodsOf<typeof BOOK_OPERATIONS & typeof MANY_SPACE_OPERATIONS>;

/** A book on a server. */
export interface RemoteBook extends BookMethods {
  /** These need an admin key that opens every space. */
  readonly keys: MethodsOf<typeof KEY_OPERATIONS>;
  readonly retention: MethodsOf<typeof RETENTION_OPERATIONS>;
  readonly quotas: MethodsOf<typeof QUOTA_OPERATIONS>;
  space(name: string): RemoteSpace;
  /** Ends the feeds, and refuses new requests. */
  close(): Promise<void>;
}

/**
 * A client of `minutebook serve`. It makes no request until a method is called.
 *
 * @example
 * const book = connect({ url: "http://127.0.0.1:7410", key: process.env.MINUTEBOOK_KEY });
 * await book.space("launch").say("Ana", "Bo is allergic to peanuts.");
 */
export function connect(options: ConnectOptions): RemoteBook {
  const transport = new Transport(options);
  const remote = { transport };
  const plain =
    (name: string) =>
    (...args: unknown[]) =>
      call(remote, name, args);
  return {
    ...forEachOperation<BookMethods>("book.", plain),
    keys: forEachOperation("keys.", plain),
    retention: forEachOperation("retention.", plain),
    quotas: forEachOperation("quotas.", plain),
    space: (space) => new RemoteSpace(space, { transport, space }),
    changes: (query) => followFeed(remote, "book.changes", query),
    rebuild: async () => void (await call(remote, "book.rebuild", [])),
    restore(bundle, query) {
      const body = (): ReadableStream<Uint8Array> => toStream(bundle instanceof Uint8Array ? [bundle] : bundle);
      return call(remote, "book.restore", [bundle, query], { body });
    },
    close: async () => transport.close(),
  };
}
