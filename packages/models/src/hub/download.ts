import { createHash, randomUUID } from "node:crypto";
import { mkdir, readdir, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { MinutebookError, messageOf, oneLine } from "@minutebook/core";
import type { HubSettings } from "./settings.js";

export interface Download extends Pick<HubSettings, "silenceMs" | "token" | "proxies"> {
  url: string;
  path: string;
  sha256?: string;
  signal?: AbortSignal;
  onBytes?(received: number, total: number | undefined): void;
}

const ABANDONED_MS = 3_600_000;

/**
 * Fetches one file, whole or not at all. Each process writes a partial file of its own and renames it, so rivals
 * need no lock that a killed one could leave behind, and a reader never meets half a model.
 */
export async function download(job: Download): Promise<void> {
  const partial = `${job.path}.${randomUUID()}.partial`;
  try {
    await mkdir(dirname(job.path), { recursive: true });
    await removeAbandoned(job.path);
    await writeFile(partial, chunksOf(job), { flag: "wx", flush: true });
    await rename(partial, job.path);
  } catch (cause) {
    await rm(partial, { force: true }).catch(() => undefined);
    const message = `${basename(job.path)} could not be downloaded (${oneLine(reasonOf(cause))})`;
    throw new MinutebookError("unavailable", message, { cause });
  }
}

async function* chunksOf({ url, sha256, silenceMs, token, proxies, ...job }: Download): AsyncGenerator<Uint8Array> {
  // Checked here because their own errors would quote the secret.
  if (token && !/^[\x21-\x7e]+$/.test(token)) throw new Error("HF_TOKEN is not a token");
  if ([proxies?.httpProxy, proxies?.httpsProxy].some((proxy) => proxy && !URL.canParse(proxy)))
    throw new Error("HTTPS_PROXY or HTTP_PROXY is not an address");
  // Node 20's own `fetch` knows no proxy.
  const { Agent, EnvHttpProxyAgent, fetch } = await import("undici");
  job.signal?.throwIfAborted();
  const dispatcher = proxies ? new EnvHttpProxyAgent({ ...proxies, proxyTunnel: false }) : new Agent();
  const stop = new AbortController();
  const { signal } = stop;
  job.signal?.addEventListener("abort", () => stop.abort(job.signal?.reason), { signal });
  const silence = setTimeout(() => stop.abort(new Error(`no reply for ${silenceMs / 1000} s`)), silenceMs);
  try {
    // `fetch` drops the token on a redirect to another origin.
    const sent = { "accept-encoding": "identity", ...(token && { authorization: `Bearer ${token}` }) };
    const { ok, status, headers, body } = await fetch(url, { signal, headers: sent, dispatcher });
    const hint = [401, 403].includes(status) ? "; a private or gated model needs an HF_TOKEN that may read it" : "";
    if (!ok || !body) throw new Error(`the hub answered ${status}${hint}`);
    if (headers.get("content-type")?.includes("text/html")) throw new Error("a web page came in its place");
    const hash = createHash("sha256");
    let received = 0;
    for await (const chunk of body) {
      hash.update(chunk);
      yield chunk;
      received += chunk.length;
      job.onBytes?.(received, Number(headers.get("content-length")) || undefined);
      silence.refresh();
    }
    if (received === 0) throw new Error("it was empty");
    if (sha256 && hash.digest("hex") !== sha256) throw new Error("its checksum was wrong");
  } finally {
    clearTimeout(silence);
    stop.abort();
    await dispatcher.destroy();
  }
}

/** `fetch` says only "fetch failed", and keeps the reason in its causes. */
function reasonOf(error: unknown): string {
  const { cause } = error as Error;
  return (cause instanceof Error && reasonOf(cause)) || messageOf(error);
}

async function removeAbandoned(path: string): Promise<void> {
  for (const name of await readdir(dirname(path))) {
    if (!name.startsWith(`${basename(path)}.`) || !name.endsWith(".partial")) continue;
    const partial = join(dirname(path), name);
    const stats = await stat(partial).catch(() => undefined);
    if (stats && Date.now() - stats.mtimeMs > ABANDONED_MS) await rm(partial, { force: true });
  }
}
