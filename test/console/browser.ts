import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { connect } from "@minutebook/client";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { CHROMIUM, NO_CHROMIUM } from "../support/chromium.js";
import { CLI } from "../support/cli.js";
import { available, ROOT } from "../support/needs.js";
import { PATIENT } from "../support/servers.js";

export const hasBrowser = available("The console", CHROMIUM !== undefined, NO_CHROMIUM);
export const SERVING = { port: 0, drainMs: 100, consoleFolder: join(ROOT, "dist/console") };

/**
 * Call it in a suite, whose tests then share a page and a server. What it returns gives a test a space of its own, or
 * the server that it brings. Any fault of the page fails the test.
 */
export function withBrowser() {
  let [page, shared, spaces] = [undefined, undefined, 0];
  const [faults, servers] = [[], new Set()];
  beforeAll(async () => {
    const data = mkdtempSync(join(tmpdir(), "minutebook-"));
    const flags = ["--data", data, "--port", "0", "--embedder", "none", "--writer", "none"];
    const child = spawn(process.execPath, [CLI, "serve", ...flags], { env: {}, stdio: ["ignore", "pipe", "ignore"] });
    const [url] = /http\S+/.exec(await once(child.stdout, "data"));
    shared = { data, child, url, client: connect({ url }) };
    const browser = await chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu"] });
    const permissions = ["clipboard-read", "clipboard-write"];
    // Not UTC, so that a time in the wrong zone shows.
    const timezoneId = "America/New_York";
    page = await browser.newPage({ timezoneId, permissions });
    page.on("pageerror", (error) => faults.push(error.message));
    // A refused request is logged too, and is no fault. A breach of the security policy is.
    page.on("console", (line) => /^Failed to load resource/.test(line.text()) || faults.push(line.text()));
    page.on("request", (request) => servers.has(new URL(request.url()).origin) || faults.push(request.url()));
  });
  afterAll(async () => {
    await page?.context().browser().close();
    shared.child.kill("SIGKILL");
    await once(shared.child, "close");
    rmSync(shared.data, { recursive: true, force: true });
  });

  return async (own) => {
    const { url, client, book = client } = own ?? shared;
    const space = book.space(own ? "team" : `team${++spaces}`);
    servers.add(url);
    // Another query makes the first visit load the page anew.
    const home = `${url}/?${space.name}`;
    await page.setViewportSize({ width: 1200, height: 700 });
    onTestFinished(async () => {
      await page.unrouteAll();
      expect(faults.splice(0)).toEqual([]);
    });
    const poll = (read) => expect.poll(read, { ...PATIENT, interval: 50 });
    return {
      book,
      space,
      url,
      page,
      poll,
      visit: (address = {}) => page.goto(`${home}#${new URLSearchParams({ space: space.name, ...address })}`),
      /** The texts of all that match, once they are as expected. */
      texts: (selector) => poll(() => page.locator(selector).allTextContents()),
      text: (selector) => poll(async () => (await page.locator(selector).allTextContents()).join("\n")),
      press: (name, within = "body") => page.locator(within).getByRole("button", { name, exact: true }).click(),
      follow: (name, within = "body") => page.locator(within).getByRole("link", { name }).first().click(),
      /** Does `act`, and gives the first request after it that matches, which waits to be let through. */
      async hold(pattern, act) {
        const held = [];
        await page.route(pattern, (route) => held.push(route) > 1 && route.continue());
        await act();
        await poll(() => held.length).toBeGreaterThan(0);
        return held[0];
      },
      async copyLink() {
        const copied = () => page.evaluate(() => navigator.clipboard.readText());
        await page.evaluate(() => navigator.clipboard.writeText(""));
        await page.getByRole("button", { name: "Copy a link to this view" }).click();
        await poll(copied).not.toBe("");
        return copied();
      },
      address: () => Object.fromEntries(new URLSearchParams(new URL(page.url()).hash.slice(1))),
    };
  };
}
