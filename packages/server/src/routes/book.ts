import { randomUUID } from "node:crypto";
import { join } from "node:path";
import {
  BOOK_OPERATIONS,
  KEY_OPERATIONS,
  MANY_SPACE_OPERATIONS,
  type MethodsOf,
  MinutebookError,
  QUOTA_OPERATIONS,
  RETENTION_OPERATIONS,
  toIso,
} from "@minutebook/core";
import { z } from "zod";
import { EVENTS_TYPE, sendFeed } from "../http/event-stream.js";
import { type Call, type Route, routesOf, type Serving } from "../http/route.js";

/** The book as the caller's key opens it. */
function bookFor({ granted, bytes, service }: Call): Omit<MethodsOf<typeof BOOK_OPERATIONS>, "changes"> {
  const { book, settings } = service;
  const { id, role, spaces, prefixes, participant, expiresAt } = granted.grant;
  return {
    spaces: (options = {}) => granted.spaces(options),
    access: async () => ({ id, role, spaces, prefixes, participant, expiresAt }),
    lag: async () => ({ views: await book.vitals.viewLag(), ...(await book.vitals.workerLag()) }),
    rebuild: () => book.rebuild(),
    restore: (_, options = {}) => granted.restore(bytes as AsyncIterable<Uint8Array>, options),
    backup() {
      // The caller never names a path on the server.
      if (!settings.backups) throw new MinutebookError("invalid", "Start the server with --backups FOLDER first.");
      const time = toIso(Date.now()).replace(/[-:]|\.\d+/g, "");
      return book.backup(join(settings.backups, `${time}-${randomUUID().slice(0, 8)}`));
    },
  };
}

function keysFor({ granted, service: { book } }: Call): MethodsOf<typeof KEY_OPERATIONS> {
  return {
    list: () => book.keys.list(),
    create: (input) => book.keys.create(input, granted.grant),
    rotate: (id, options) => book.keys.rotate(id, options, granted.grant),
    revoke: (id) => book.keys.revoke(id, granted.grant),
  };
}

const special: { [Name in keyof typeof BOOK_OPERATIONS]?: Serving } = {
  changes: { produces: EVENTS_TYPE, handle: (call) => sendFeed(call, undefined) },
  rebuild: { output: z.object({}), handle: (_, asUsual) => asUsual().then(() => ({})) },
};

export const BOOK_ROUTES: Route[] = [
  ...routesOf(BOOK_OPERATIONS, bookFor, { prefix: "book.", special }),
  ...routesOf(MANY_SPACE_OPERATIONS, ({ granted }) => granted.tenants, { prefix: "book." }),
  ...routesOf(RETENTION_OPERATIONS, ({ granted }) => granted.tenants.retention, { prefix: "retention." }),
  ...routesOf(QUOTA_OPERATIONS, ({ granted }) => granted.tenants.quotas, { prefix: "quotas." }),
  ...routesOf(KEY_OPERATIONS, keysFor, { prefix: "keys." }),
];
