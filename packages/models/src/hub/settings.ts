import { homedir } from "node:os";
import { join } from "node:path";

export interface HubSettings {
  endpoint: string;
  /** The folder under which models are kept. */
  cache: string;
  offline: boolean;
  /** How long the hub may stay silent, before its reply or within it. */
  silenceMs: number;
  /** For private and gated models. It goes to `endpoint` alone. */
  token?: string;
  proxies?: { httpProxy: string; httpsProxy: string; noProxy: string };
}

const SILENCE_SECONDS = 5;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** The variables are those of Hugging Face's own clients, so that a mirror set up for them serves here too. */
export function hubSettings(env: NodeJS.ProcessEnv = process.env): HubSettings {
  const seconds = Number(env.HF_HUB_DOWNLOAD_TIMEOUT);
  const either = (name: string): string => (env[name] || env[name.toUpperCase()] || "").trim();
  // As curl reads them: a bare host:port is an HTTP proxy.
  const proxy = (name: string): string => either(name).replace(/^(?!\w+:\/\/)(?=.)/, "http://");
  const [httpProxy, httpsProxy] = [proxy("http_proxy"), proxy("https_proxy")];
  return {
    endpoint: (env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, ""),
    cache: env.MINUTEBOOK_CACHE || join(env.XDG_CACHE_HOME || join(homedir(), ".cache"), "minutebook"),
    offline: /^(?:1|on|yes|true)$/i.test(env.HF_HUB_OFFLINE ?? ""),
    silenceMs: Math.min((seconds > 0 ? seconds : SILENCE_SECONDS) * 1000, LONGEST_TIMER_MS),
    token: env.HF_TOKEN?.trim() || undefined,
    proxies: httpProxy || httpsProxy ? { httpProxy, httpsProxy, noProxy: either("no_proxy") } : undefined,
  };
}
