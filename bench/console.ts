// Scrolling and time travel in the console, in a long conversation beside a short one. It exits 1 if the long one is
// more than twice as slow. Usage: npm run bench:console -- [messages]
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { open } from "@minutebook/engine";
import { serve } from "@minutebook/server";
import { chromium, type Page } from "playwright-core";
import { CHROMIUM, NO_CHROMIUM } from "../test/support/chromium.js";

const SIZES = [1000, Number(process.argv[2] ?? 100_000)];
const MOST_RATIO = 2;
const TRIPS = 20;

/** Scrolls up by 120 pixels in each of 300 frames, and gives the length of each. */
const SCROLL = `(async () => {
  const view = document.querySelector(".transcript > section");
  const times = [];
  while (times.length <= 300) {
    times.push(await new Promise(requestAnimationFrame));
    view.scrollTop -= 120;
  }
  return times.slice(1).map((time, at) => time - times[at]);
})()`;

function quantile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor(share * values.length)] ?? Number.NaN;
}

async function measure(page: Page, address: string, size: number): Promise<{ frameMs: number; travelMs: number }> {
  await page.goto(address);
  await page.waitForSelector(`[data-seq="${size}"]`);
  const frames = await page.evaluate<number[]>(SCROLL);
  const trips: number[] = [];
  for (let trip = 0; trip < TRIPS; trip++) {
    const seq = Math.ceil(size * (0.1 + 0.8 * ((trip * 0.618) % 1)));
    const start = performance.now();
    await page.goto(`${address}&at=${seq}`);
    await page.waitForSelector(`[data-seq="${seq}"]:last-child`);
    trips.push(performance.now() - start);
  }
  await page.close();
  return { frameMs: quantile(frames, 0.95), travelMs: quantile(trips, 0.5) };
}

if (!CHROMIUM) throw new Error(`This cannot run: ${NO_CHROMIUM}.`);
const data = mkdtempSync(join(tmpdir(), "minutebook-"));
const book = await open({ data, embedder: "none", writer: "none" });
const server = await serve(book, { port: 0, consoleFolder: "dist/console" });
const browser = await chromium.launch({ executablePath: CHROMIUM });
try {
  const results = [];
  for (const [run, size] of SIZES.entries()) {
    const said = (at: number): string => `Message ${at}. ${"It goes on for a while. ".repeat(at % 9)}`;
    await book
      .space(`s${run}`)
      .import(Array.from({ length: size }, (_, at) => ({ speaker: `P${at % 5}`, text: said(at) })));
    const result = await measure(await browser.newPage(), `${server.url}/#space=s${run}&panel=conversation`, size);
    console.log(
      `${size} messages: p95 frame ${result.frameMs.toFixed(1)} ms, median travel ${result.travelMs.toFixed(0)} ms`,
    );
    results.push(result);
  }
  for (const figure of ["frameMs", "travelMs"] as const) {
    const ratio = (results[1]?.[figure] ?? Number.NaN) / (results[0]?.[figure] ?? Number.NaN);
    console.log(`${figure}: ${ratio.toFixed(2)} times the short one's, against a bar of ${MOST_RATIO}`);
    if (!(ratio <= MOST_RATIO)) process.exitCode = 1;
  }
} finally {
  await browser.close();
  await server.close();
  await book.close();
  rmSync(data, { recursive: true, force: true });
}
