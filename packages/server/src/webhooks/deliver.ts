/*
 *   feed, from the saved cursor ─► POST one page ─► 2xx: save its last cursor ─► next page
 *          ▲                            │    └──► 410: stop, across restarts too
 *          └────────── back off ────────┘ anything else
 *
 * A failed page is read again and not kept, so nothing is queued, and what has been erased since is not sent.
 */
import { createHmac } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { bodyDigest, MinutebookError, retryAfterOf, within } from "@minutebook/core";
import retry from "p-retry";
import type { GrantedBook } from "../http/route.js";
import type { Service } from "../options.js";
import type { Webhook } from "./config.js";
import { Progress } from "./progress.js";

const TIMEOUT_MS = 15_000;
const BACKOFF = { retries: Infinity, minTimeout: 250, maxTimeout: 300_000, randomize: true };
const LONGEST_PAUSE_MS = 86_400_000;
const GONE = 410;

/** Checks every webhook's feed, then starts them all. Each promise resolves when the server shuts down, or its receiver is gone. */
export async function startWebhooks(
  service: Service,
  hooks: readonly Webhook[],
  folder: string,
): Promise<Promise<void>[]> {
  const checked: [Webhook, Progress][] = [];
  for (const hook of hooks) {
    const progress = new Progress(folder, hook);
    await progress.load();
    const pages = feedOf(service, hook, progress);
    await pages.next().finally(() => pages.return(undefined));
    checked.push([hook, progress]);
  }
  return checked.map(([hook, progress]) => deliver(service, hook, progress));
}

function feedOf({ book, draining }: Service, hook: Webhook, { cursor }: Progress): ReturnType<GrantedBook["feed"]> {
  const { name, url, secret, space, ...query } = hook;
  return book.withGrant().feed(space, { ...query, after: cursor }, draining);
}

async function deliver(service: Service, hook: Webhook, progress: Progress): Promise<void> {
  const { draining, metrics, logger } = service;
  let pages: ReturnType<typeof feedOf> | undefined;

  /** False once the feed has ended. */
  const deliverPage = async (): Promise<boolean> => {
    let pauseMs = 0;
    try {
      pages ??= feedOf(service, hook, progress);
      let next = await pages.next();
      // An empty page is no success, and must not reset the backoff.
      while (!next.done && next.value.length === 0) next = await pages.next();
      const page = next.done ? [] : next.value;
      const last = page.at(-1);
      if (!last) return false;
      const response = await post(hook, `{"changes":[${page.map(({ json }) => json).join(",")}]}`, draining);
      if (response.ok) await progress.save(last.cursor);
      else if (response.status === GONE) await progress.markGone();
      else {
        pauseMs = Math.min(retryAfterOf(response.headers, Date.now()) ?? 0, LONGEST_PAUSE_MS);
        throw new MinutebookError("unavailable", `The receiver answered ${response.status}.`);
      }
      metrics.webhookAttempts.inc({ webhook: hook.name, outcome: response.ok ? "delivered" : "gone" });
      return true;
    } catch (error) {
      if (draining.aborted) return false;
      await pages?.return(undefined);
      pages = undefined;
      const why = reasonOf(error);
      metrics.webhookAttempts.inc({ webhook: hook.name, outcome: "failed" });
      logger.warn({ webhook: hook.name, why, pauseMs }, "a delivery failed and will be retried");
      await sleep(pauseMs, undefined, { signal: draining });
      throw new Error(why);
    }
  };

  // Only the server's shutdown ends the retries.
  for (let goesOn = true; goesOn && !progress.isGone; ) {
    goesOn = await retry(deliverPage, { ...BACKOFF, signal: draining }).catch(() => false);
  }
  await pages?.return(undefined);
  if (!progress.isGone) return;
  const remedy = `Change its url or delete ${progress.goneFile}, and restart`;
  logger.error({ webhook: hook.name, remedy }, "the receiver answered 410 Gone, and is sent nothing more");
}

/** Signed as Standard Webhooks specifies, so its libraries can verify it. */
async function post({ name, url, secret }: Webhook, body: string, signal: AbortSignal): Promise<Response> {
  const id = `msg_${bodyDigest(`${name}\n${body}`)}`;
  const timestamp = String(Math.floor(Date.now() / 1000));
  const signature = createHmac("sha256", secret).update(`${id}.${timestamp}.${body}`).digest("base64");
  const headers = {
    "content-type": "application/json",
    "webhook-id": id,
    "webhook-timestamp": timestamp,
    "webhook-signature": `v1,${signature}`,
  };
  // A redirect names an address that the operator did not.
  const init = { method: "POST", headers, body, redirect: "manual" } as const;
  const late = (): Error => new MinutebookError("unavailable", `No answer within ${TIMEOUT_MS} ms.`);
  const response = await within((stopped) => fetch(url, { ...init, signal: stopped }), {
    timeoutMs: TIMEOUT_MS,
    late,
    signal,
  });
  await response.body?.cancel();
  return response;
}

/** Not a network error's message: it may quote the address, which may hold a token. */
function reasonOf(error: unknown): string {
  if (error instanceof MinutebookError) return error.message;
  const { name, code, cause } = error as { name?: string; code?: string; cause?: { code?: string } };
  return String(cause?.code ?? code ?? name);
}
