import { serve } from "@minutebook/server";
import { describe, expect, it, onTestFinished } from "vitest";
import { all, dependency, invalidation, message, record, verdict } from "../support/books.js";
import { plantedChat } from "../support/planted.js";
import { PATIENT } from "../support/servers.js";
import { hasBrowser, withBrowser } from "./browser.js";

const SAID = ".transcript .message .text";
const STORY = [
  message("m1", "Bo", "I live in Leeds", { time: "2026-03-01T10:00Z" }),
  message("m2", "Ana", "Bo is allergic to peanuts", { time: "2026-03-01T10:01Z" }),
  record("r1", "Bo", "Bo lives in Leeds", ["m1"]),
  record("r2", "Bo", "Bo cannot eat peanuts", ["m2"], { source: "Ana" }),
  message("m3", "Bo", "I moved to Bristol", { time: "2026-04-01T10:00Z" }),
  record("r3", "Bo", "Bo lives in Bristol", ["m3"], { supersedes: "r1" }),
  message("m4", "Ana", "Get Bo a teapot", { audience: ["Cy"] }),
  dependency("menu@3", "pesto@1"),
  verdict("safe", ["r2", "menu@3"]),
  verdict("book", ["safe", "m3"]),
];
const TRANSCRIPT = STORY.filter(({ type }) => type === "message").map(({ text }) => text);

describe.skipIf(!hasBrowser)("the console", () => {
  const start = withBrowser();
  const told = async (address, more = []) => {
    const opened = await start();
    await opened.space.append([...STORY, ...more]);
    await opened.visit(address);
    return opened;
  };

  it("follows the head, travels by slider, mark and key, and keeps its position in a link", async () => {
    const { page, space, texts, text, press, address } = await told();
    await texts(SAID).toEqual(TRANSCRIPT);
    await space.append([message("m5", "Cy", "Hello"), invalidation("i1", "m2")]);
    await texts(SAID).toEqual([...TRANSCRIPT.toSpliced(1, 1), "Hello"]);
    await texts(".track .mark").toEqual(["update at seq 6", "withdrawal at seq 12"]);
    await press("Copy a link to this position");
    const link = await page.evaluate(() => navigator.clipboard.readText());

    await page.getByRole("slider", { name: "Position" }).fill("2");
    await texts(SAID).toEqual(TRANSCRIPT.slice(0, 2));
    await text(".where").toContain("Seq 2 of 12last said 1 Mar 2026, 10:01");
    expect(address().at).toBe("2");
    for (const [key, seq] of [
      ["]", 6],
      [",", 5],
      ["ArrowLeft", 4],
      ["[", 0],
    ]) {
      await page.keyboard.press(key);
      await text(".where").toContain(`Seq ${seq} of`);
    }
    await text("main").toContain("No messages here");
    await page.locator(".track .mark.update").click();
    await texts(SAID).toEqual(TRANSCRIPT.slice(0, 3));
    await page.keyboard.press("l");
    await space.say("Cy", "Later");
    await text(SAID).toContain("Later");
    expect(address().at).toBeUndefined();

    await page.goto(link);
    await page.reload();
    await text(".where").toContain("Seq 12 of 13");
    await text(SAID).toMatch(/Hello$/);
    await space.erase({ ids: ["m1"] });
    await texts(SAID).toEqual([...TRANSCRIPT.slice(2), "Hello"]);
  });

  it("sets hearsay apart, and leads from a record to its history and its messages", async () => {
    const { page, texts, text, visit } = await told({ panel: "people" });
    const own = '[aria-label="Bo"] [aria-label="In their own words"] > .record > a .text';
    await texts(own).toEqual(["Bo lives in Bristol"]);
    await text('[aria-label="Bo"] .hearsay .record').toMatch(/^Bo cannot eat peanutssaid by Ana/);
    await page.getByText("1 other version").click();
    await page.getByRole("link", { name: "Bo lives in Leeds" }).click();
    await texts(".inspector .message .text").toEqual(["I live in Leeds"]);
    await text(".steps").toContain("Superseded by Bo lives in Bristol");
    await page.getByRole("link", { name: "Show in conversation" }).click();
    await texts(".transcript [aria-current] .text").toEqual(["I live in Leeds"]);

    await visit({ panel: "people", at: 4, item: "r3" });
    await texts(own).toEqual(["Bo lives in Leeds"]);
    await text(".inspector").toContain("Not in view");
    await page.keyboard.press("Escape");
    await texts(".inspector").toEqual([]);
  });

  it("asks as any viewer, shows the exact context, and leaves one receipt for one question", async () => {
    const { page, space, texts, text } = await told();
    await texts(SAID).toEqual(TRANSCRIPT);
    const question = "Does Bo get a teapot or peanuts?";
    await page.keyboard.press("/");
    await page.locator("#question:focus").fill(question);
    await page.keyboard.press("Enter");
    const [everything, bos] = await Promise.all([undefined, "Bo"].map((viewer) => space.recall(question, { viewer })));
    expect([everything, bos].map(({ context }) => context.includes("Get Bo a teapot"))).toEqual([true, false]);
    await texts(".context").toEqual([everything.context]);
    await texts(".facts code").toContain("teapot");
    await text(".record").toContain("Bo cannot eat peanuts");
    await page.getByLabel("View as").selectOption("Bo");
    await texts(".context").toEqual([bos.context]);
    await texts(".card .message .text").toEqual(bos.messages.map((row) => row.text));
    await space.say("Cy", "Bo has a teapot already");
    await text(".context").toContain("already");

    await space.setPolicy({ receipts: "always" });
    await text(".notice.info").toContain("stays at seq 12");
    await text(".where").toContain("Seq 13 of 13");
    await space.say("Cy", "Bye");
    await text(".where").toContain("Seq 14 of 14");
    expect(await space.receipts()).toHaveLength(1);
  });

  it("previews an invalidation, makes it, lights the failing path, and shows it in a diff", async () => {
    const { page, space, texts, text, press, visit } = await told({ panel: "verdicts" });
    const labels = (kind) =>
      expect.poll(async () => (await page.locator(`.node${kind} .label`).allTextContents()).sort(), PATIENT);
    const path = ["Claim book", "Claim safe", "menu@3", "pesto@1"];
    await page.locator(".node", { hasText: "pesto@1" }).click();
    await text(".notice.warn").toContain("2 verdicts would fall");
    await labels(".doomed").toEqual(path);
    expect(await space.head()).toBe(10);
    await page.getByLabel("Reason").selectOption("revoked");
    await page.getByLabel("Note").fill("traces");
    await press("Invalidate");
    await labels(".failing").toEqual(path);
    await labels(".struck").toEqual(["pesto@1"]);
    await labels(".valid").toHaveLength(3);
    expect(await page.locator(".graph g.failing").count()).toBe(3);
    expect(await all(space.events({ after: 10 }))).toMatchObject([
      { target: { name: "pesto" }, reason: "revoked", note: "traces" },
    ]);
    await press("Reinstate");
    await texts(".list .badge").toEqual(["valid", "valid"]);

    await visit({ panel: "verdicts", at: 11 });
    await texts(".list .badge").toEqual(["withdrawn", "withdrawn"]);
    await page.locator(".node", { hasText: "menu@3" }).click();
    await text("main").toContain("The past cannot be changed");
    await visit({ panel: "changes", at: 11, from: 4 });
    await texts("main h2").toEqual(["Updated", "Withdrawn", "Decided", "Notices", "Said"]);
    await texts("del").toEqual(["Bo lives in Leeds"]);
    await page.getByRole("slider", { name: "Compare with" }).fill("10");
    await texts("main h2").toEqual(["Withdrawn", "Notices"]);
    await texts(".cause").toEqual(["pesto@1 revoked", "pesto@1 revoked"]);
  });

  it("draws a path of 2,000 steps by its two ends", async () => {
    const chain = Array.from({ length: 2000 }, (_, at) => dependency(`p${at}@1`, `p${at + 1}@1`));
    const { texts, text } = await told({ panel: "verdicts" }, [
      ...chain,
      verdict("deep", ["p0@1"]),
      invalidation("i1", "p2000@1"),
    ]);
    await texts(".node.struck .label").toEqual(["p2000@1"]);
    await texts(".node.failing").toHaveLength(10);
    await text(".graph svg").toContain("1992 more");
  });

  it("shows a certificate's map and rounds, each summary beside its original, and verifies the log", async () => {
    const { page, space, texts, text, press, visit } = await start();
    const chat = plantedChat(20);
    await space.append(chat);
    await visit({ panel: "compression" });
    await text("main").toContain("Nothing is certified");
    const { id, cells } = await space.certify({ compressors: ["truncate", "fact-list"], allowance: 0.3, rounds: 2 });
    await texts(".map td b").toEqual(
      cells.map(({ certified, violations, n }) =>
        expect.stringMatching(`^${certified ? "✓" : "[✕?]"} ${violations} of ${n}$`),
      ),
    );
    await text(".map tr:last-child td").toContain(`rate ≤ ${Number((100 * cells.at(-1).upperBound).toFixed(1))}%`);
    const means = (await space.get(id)).measurements[0].meanLosses.name.map(
      (loss) => `${Number((loss / 100).toFixed(1))}%`,
    );
    await text(".charts title").toContain(`Loss of name by round\ntruncate: ${means.join(", ")}\nfact-list: 0%, 0%`);
    await texts(".track .certificate").toHaveLength(1);
    await press("Write summaries");
    await texts(".pair").toHaveLength(4);
    await press("Later");
    await texts('.pair:first-of-type [aria-label="Summary"] .text').toEqual([(await space.summaries())[4].text]);
    await texts(".pair:first-of-type .said .text").toEqual(chat.slice(24, 30).map((each) => each.text));

    await page.getByRole("link", { name: "Audit" }).click();
    const head = await space.head();
    await texts(".hash").toEqual([(await space.checkpoint()).root]);
    await text(".facts").toContain("Viewscaught upWriternot running");
    await press("Verify");
    await text(".notice.good").toContain(`Verified. ${head} events replayed`);
    await press("Older");
    await texts(".log .seq").toEqual(Array.from({ length: 50 }, (_, at) => String(head - 50 - at)));
  });

  it("imports a dropped export into an empty store, once it is told the order of the dates", async () => {
    const { page, book, url, texts, text, press } = await start();
    await page.goto(url);
    await text("main").toContain("Nothing is stored yet");
    const dataTransfer = await page.evaluateHandle((content) => {
      const dropped = new DataTransfer();
      dropped.items.add(new File([content], "chat.csv"));
      return dropped;
    }, "speaker,text,time\nAna,Hi,03/04/2026 10:00\nBo,Hello,03/04/2026 10:01\n");
    await page.dispatchEvent("main", "drop", { dataTransfer });
    await text("dialog [role=alert]").toMatch(/chat\.csv.*“Date order”/);
    await page.getByLabel("Into the space").fill("a/b #1");
    await page.getByLabel("Date order").fill("dmy");
    await page.keyboard.press("Tab");
    await text("dialog .facts").toContain("3 Apr 2026, 10:00");
    expect(await book.spaces()).toEqual([]);
    await text("dialog .facts").toContain("It is public");
    await page.getByLabel("Only these may see it").fill("Ana, Bo");
    await page.keyboard.press("Tab");
    await text("dialog .facts").toContain("It is private to Ana, Bo");
    await press("Import 2 messages");
    await page.getByRole("link", { name: "Open the conversation" }).click();
    await texts(SAID).toEqual(["Hi", "Hello"]);
    expect(await book.spaces()).toEqual(["a/b #1"]);
    expect(await book.space("a/b #1").messages({ viewer: "Cy" })).toEqual([]);
  });

  it("asks for a key, offers only what it allows, and asks again when it is revoked", async () => {
    const { page, book, texts, text, visit } = await told();
    await texts(SAID).toEqual(TRANSCRIPT);
    const { id, secret } = await book.keys.create({ role: "reader", spaces: ["team"], participant: "Bo" });
    const signIn = async (key) => {
      await page.getByLabel("API key").fill(key);
      await page.keyboard.press("Enter");
    };
    await signIn("mb_wrong");
    await text("[role=alert]").toContain("unknown or revoked");
    await signIn(secret);
    await texts(SAID).toEqual(TRANSCRIPT.slice(0, 3));
    await visit({ panel: "verdicts" });
    await page.reload();
    await page.locator(".node", { hasText: "pesto@1" }).click();
    await text("main").toContain("a key that has the role writer");
    await page.keyboard.press("7");
    await text("main").toContain("a key that has the role auditor");
    await texts(".log tbody tr").toHaveLength(9);
    expect(await page.evaluate(() => JSON.stringify([location.href, localStorage, document.cookie]))).not.toContain(
      secret,
    );
    await visit({ space: "other" });
    await text("[role=alert]").toContain("does not open the space");
    await book.keys.revoke(id);
    await texts("h1").toEqual(["Sign in"]);
  });

  it("says when the server has gone, and goes on when it is back", async () => {
    const { book, space, server, url, texts, text } = await told();
    await texts(SAID).toEqual(TRANSCRIPT);
    await server.close();
    await text("[role=alert]").toContain("This page goes on when it answers");
    await space.say("Cy", "Back");
    const again = await serve(book, { port: Number(new URL(url).port), drainMs: 100 });
    onTestFinished(() => again.close());
    await texts(SAID).toEqual([...TRANSCRIPT, "Back"]);
    await texts("[role=alert]").toEqual([]);
  });

  it("keeps text as text in every panel, within a narrow window, in light and dark", async () => {
    const MARKUP = `<img src=x onerror=alert(1)><b id=made>${"W".repeat(80)}</b>`;
    const { page, visit, text, press } = await told({}, [
      message(MARKUP, MARKUP, MARKUP, { channel: MARKUP, attachments: [{ uri: "javascript:alert(1)" }] }),
      record("r4", MARKUP, MARKUP, [MARKUP]),
      verdict("v", ["r4"], { claim: MARKUP }),
    ]);
    await page.setViewportSize({ width: 360, height: 640 });
    const overflow = () =>
      page.evaluate(
        () =>
          [...document.querySelectorAll("html, main, aside, .transcript > section")].filter(
            (each) => each.scrollWidth > each.clientWidth,
          ).length,
      );
    const shown = {
      conversation: SAID,
      people: ".record",
      ask: ".context",
      verdicts: ".node",
      changes: ".change",
      audit: ".log",
    };
    for (const [panel, selector] of Object.entries(shown)) {
      await visit({ panel, question: MARKUP, ...(panel === "audit" && { item: MARKUP }) });
      await text(selector).toContain(MARKUP.slice(0, 40));
      expect([await page.locator("#made, img[src=x], [href^=javascript]").count(), await overflow()], panel).toEqual([
        0, 0,
      ]);
    }
    const colour = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await colour();
    await page.emulateMedia({ colorScheme: "dark" });
    expect(await colour()).not.toBe(light);
    await press("Switch between light and dark");
    await page.reload();
    expect(await colour()).toBe(light);
  });

  it("goes anywhere in 100,000 messages with few in the page, and holds the view still as they change", async () => {
    const { page, space, visit, texts, text } = await start();
    const said = (seq) => message(`m${seq}`, `P${seq % 5}`, seq % 7 === 0 ? "ok\nthen" : "ok");
    await space.import(Array.from({ length: 100_000 }, (_, at) => said(at + 1)));
    await visit();
    const ids = ".transcript .id";
    await texts(ids).toContain("m100000");
    const list = page.getByRole("region", { name: "Messages" });
    const placeOf = (seq) =>
      page.locator(`[data-seq="${seq}"]`).evaluate((row) => Math.round(row.getBoundingClientRect().top));

    await page.getByRole("slider", { name: "Place in the conversation" }).fill("50000");
    await texts(ids).toContain("m50000");
    for (const [first, last] of [
      [49_880, 50_059],
      [49_820, 49_999],
      [49_760, 49_939],
    ]) {
      const before = await list.evaluate((view, seq) => {
        view.scrollTop = 300;
        return Math.round(view.querySelector(`[data-seq="${seq}"]`).getBoundingClientRect().top);
      }, first + 66);
      await texts(ids).toEqual(Array.from({ length: last - first + 1 }, (_, at) => `m${first + at}`));
      expect(Math.abs((await placeOf(first + 66)) - before)).toBeLessThanOrEqual(1);
    }
    const before = await placeOf(49_826);
    await space.append([invalidation("i1", "m49830"), said(100_002)]);
    await texts(ids).not.toContain("m49830");
    expect(Math.abs((await placeOf(49_826)) - before)).toBeLessThanOrEqual(1);

    await list.press("Home");
    await text(ids).toMatch(/^m1\nm2\n/);
    await list.press("End");
    await text(ids).toMatch(/m100002$/);
    await visit({ message: "m77777" });
    await texts(".transcript [aria-current] .id").toEqual(["m77777"]);
    await visit({ at: 31_000 });
    await text(ids).toMatch(/m31000$/);
  });
});
