import { createHash, randomUUID } from "node:crypto";
import { type FileHandle, mkdir, open, readdir, rename, rm, stat } from "node:fs/promises";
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
    const file = await open(partial, "wx");
    try {
      await receive(job, file);
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(partial, job.path);
  } catch (error) {
    await rm(partial, { force: true }).catch(() => undefined);
    const reason = oneLine(reasonOf(error));
    throw new MinutebookError("unavailable", `${basename(job.path)} could not be downloaded (${reason})`, {
      cause: error,
    });
  }
}

async function receive(job: Download, file: FileHandle): Promise<void> {
  const { url, sha256, silenceMs, token, proxies, signal, onBytes } = job;
  // Checked here because their own errors would quote the secret.
  if (token && !/^[\x21-\x7e]+$/.test(token)) throw new Error("HF_TOKEN is not a token");
  if ([proxies?.httpProxy, proxies?.httpsProxy].some((proxy) => proxy && !URL.canParse(proxy))) {
    throw new Error("HTTPS_PROXY or HTTP_PROXY is not an address");
  }
  // Node 20's own `fetch` knows no proxy.
  const { Agent, EnvHttpProxyAgent, fetch } = await import("undici");
  signal?.throwIfAborted();
  const dispatcher = proxies ? new EnvHttpProxyAgent({ ...proxies, proxyTunnel: false }) : new Agent();
  const stop = new AbortController();
  const cancel = (): void => stop.abort(signal?.reason);
  const silence = setTimeout(() => stop.abort(new Error(`no reply for ${silenceMs / 1000} s`)), silenceMs);
  signal?.addEventListener("abort", cancel);
  try {
    // `fetch` drops the token on a redirect to another origin.
    const headers = { "accept-encoding": "identity", ...(token && { authorization: `Bearer ${token}` }) };
    const response = await fetch(url, { signal: stop.signal, headers, dispatcher });
    if (!response.ok || !response.body) {
      const hint = [401, 403].includes(response.status)
        ? "; a private or gated model needs an HF_TOKEN that may read it"
        : "";
      throw new Error(`the hub answered ${response.status}${hint}`);
    }
    if (response.headers.get("content-type")?.includes("text/html")) throw new Error("a web page came in its place");
    const total = Number(response.headers.get("content-length")) || undefined;
    const hash = createHash("sha256");
    let received = 0;
    for await (const chunk of response.body) {
      hash.update(chunk);
      await file.writeFile(chunk);
      received += chunk.length;
      onBytes?.(received, total);
      silence.refresh();
    }
    if (received === 0) throw new Error("it was empty");
    if (sha256 && hash.digest("hex") !== sha256) throw new Error("its checksum was wrong");
  } finally {
    clearTimeout(silence);
    signal?.removeEventListener("abort", cancel);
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
