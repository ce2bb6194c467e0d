import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { open } from "@minutebook/engine";
import { serve } from "@minutebook/server";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { CHROMIUM, NO_CHROMIUM } from "../support/chromium.js";
import { available, ROOT } from "../support/needs.js";
import { PATIENT } from "../support/servers.js";

export const hasBrowser = available("The console", CHROMIUM !== undefined, NO_CHROMIUM);
export const SERVING = { port: 0, drainMs: 100, consoleFolder: join(ROOT, "dist/console") };

/**
 * Call it in a suite, whose tests then share a browser and a server. What it returns gives a test a space of its own, or
 * the server that it brings, and a page that fails the test on any fault of its own.
 */
export function withBrowser() {
  let [context, shared, spaces] = [undefined, undefined, 0];
  beforeAll(async () => {
    const data = mkdtempSync(join(tmpdir(), "minutebook-"));
    const book = await open({ data, embedder: "none", writer: "none" });
    const server = await serve(book, SERVING);
    shared = { data, book, server, url: server.url };
    const browser = await chromium.launch({ executablePath: CHROMIUM, args: ["--disable-gpu"] });
    const permissions = ["clipboard-read", "clipboard-write"];
    // Not UTC, so that a time in the wrong zone shows.
    const timezoneId = "America/New_York";
    context = await browser.newContext({ viewport: { width: 1200, height: 700 }, timezoneId, permissions });
  });
  afterAll(async () => {
    await context?.browser().close();
    await shared.server.close();
    await shared.book.close();
    rmSync(shared.data, { recursive: true, force: true });
  });

  return async (own) => {
    const { book, url, client } = own ?? shared;
    const space = (book ?? client).space(own ? "team" : `team${++spaces}`);
    const page = await context.newPage();
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    // A refused request is logged too, and is no fault. A breach of the security policy is.
    page.on("console", (line) => /^Failed to load resource/.test(line.text()) || faults.push(line.text()));
    page.on(
      "request",
      (request) => /^data:/.test(request.url()) || request.url().startsWith(url) || faults.push(request.url()),
    );
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    const poll = (read) => expect.poll(read, PATIENT);
    return {
      book,
      space,
      url,
      page,
      poll,
      visit: (address = {}) => page.goto(`${url}/#${new URLSearchParams({ space: space.name, ...address })}`),
      /** The texts of all that match, once they are as expected. */
      texts: (selector) => poll(() => page.locator(selector).allTextContents()),
      text: (selector) => poll(async () => (await page.locator(selector).allTextContents()).join("\n")),
      press: (name, within = "body") => page.locator(within).getByRole("button", { name, exact: true }).click(),
      follow: (name, within = "body") => page.locator(within).getByRole("link", { name }).first().click(),
      address: () => Object.fromEntries(new URLSearchParams(new URL(page.url()).hash.slice(1))),
    };
  };
}
