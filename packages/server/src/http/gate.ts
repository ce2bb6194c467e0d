import type { IncomingHttpHeaders } from "node:http";
import { isIPv4 } from "node:net";
import { type Grant, hasRole, MinutebookError, quote, type Role } from "@minutebook/core";
import type { Service } from "../options.js";
import { RateLimit } from "./allowances.js";
import { HttpError, tooFast } from "./problem.js";

/** With no keys, whoever can reach the loopback port. */
const LOCAL: Grant = { role: "admin", spaces: [], prefixes: [""] };

export function isLoopback(host: string): boolean {
  return ["localhost", "::1", "[::1]"].includes(host.toLowerCase()) || (isIPv4(host) && host.startsWith("127."));
}

/** Decides who is calling. It runs before any of a body is read. */
export class Gate {
  readonly #service: Service;
  readonly #limit = new RateLimit();
  #locked: boolean;

  constructor(service: Service) {
    this.#service = service;
    this.#locked = !isLoopback(service.settings.host);
  }

  /** Identifies a caller, and counts the request against their rate. Those with no good key share one allowance. */
  async admit(headers: IncomingHttpHeaders): Promise<Grant> {
    const grant = await this.identify(headers).catch((error: unknown) => {
      this.#count("unknown");
      throw error;
    });
    this.#count(grant.id ?? "local");
    return grant;
  }

  /** Long requests ask again as they go, so that a revocation or an expiry ends them. */
  async identify(headers: IncomingHttpHeaders): Promise<Grant> {
    const { authorization } = headers;
    if (authorization === undefined && (await this.#isOpen())) {
      checkLocal(headers);
      return LOCAL;
    }
    const key = await this.#service.book.keys.authenticate(/^Bearer +(\S+)$/i.exec(authorization ?? "")?.[1] ?? "");
    if (key?.expiresAt !== undefined && Date.parse(key.expiresAt) <= Date.now()) {
      const remedy = key.replacedBy ? `Use its successor, ${key.replacedBy}` : 'Renew it with "minutebook keys rotate"';
      throw new HttpError("forbidden", `The API key expired at ${key.expiresAt}. ${remedy}.`, { status: 401 });
    }
    if (key) return key;
    const fault = authorization === undefined ? "This server needs an API key" : "The API key is unknown or revoked";
    const message = `${fault}. Send "Authorization: Bearer KEY", with a key from "minutebook keys create".`;
    throw new HttpError("forbidden", message, { status: 401 });
  }

  /** For one request: counts it once against each quota over the spaces that it is served from. */
  meter(): (space: string) => void {
    const counted: string[] = [];
    return (name) => {
      for (const { space, prefix = "", requestsPerSecond = 0 } of this.#service.book.vitals.quotasOver(name)) {
        const reach = space === undefined ? `the prefix ${quote(prefix)}` : `the space ${quote(space)}`;
        const bucket = JSON.stringify([space, prefix]);
        if (counted.includes(bucket)) continue;
        counted.push(bucket);
        const wait = this.#limit.take(bucket, requestsPerSecond, performance.now());
        if (wait > 0)
          throw tooFast(
            `The quota of ${reach} is ${requestsPerSecond} requests a second. Wait, or send batches.`,
            wait,
          );
      }
    };
  }

  /** For what needs no key. It answers even when the keys cannot be read, since health checks come this way. */
  async admitAnyone(headers: IncomingHttpHeaders): Promise<void> {
    if (await this.#isOpen().catch(() => true)) checkLocal(headers);
  }

  async #isOpen(): Promise<boolean> {
    if (!this.#locked && (await this.#service.book.keys.exist())) this.#locked = true;
    return !this.#locked;
  }

  #count(caller: string): void {
    const { requestsPerSecond } = this.#service.settings;
    if (this.#limit.take(caller, requestsPerSecond, performance.now()) === 0) return;
    throw tooFast(`Over the limit of ${requestsPerSecond} requests a second. Wait a second, or send batches.`);
  }
}

export function checkRole(grant: Grant, role: Role, everySpace = false): void {
  if (!hasRole(grant, role)) {
    throw new MinutebookError("forbidden", `This needs a key with the role ${role}, and this key's is ${grant.role}.`);
  }
  if (everySpace && !grant.prefixes.includes("")) {
    throw new MinutebookError("forbidden", "This concerns every space, so it needs a key that opens them all.");
  }
}

/**
 * A web page can make a browser call a loopback port, by its own name (DNS rebinding) or from its own origin. And a
 * proxy would open the port to all who reach the proxy.
 */
function checkLocal(headers: IncomingHttpHeaders): void {
  const { host = "", origin } = headers;
  const isRelayed = Object.keys(headers).some((name) => /^(?:forwarded$|via$|x-forwarded-|x-real-ip$)/.test(name));
  const fault =
    isRelayed || !isLoopback(host.replace(/:\d+$/, ""))
      ? "requests to localhost, with no proxy"
      : origin !== undefined && origin !== `http://${host}` && "its own web pages";
  if (!fault) return;
  const message = `With no API keys, this server answers only ${fault}. Make one with "minutebook keys create".`;
  throw new MinutebookError("forbidden", message);
}
