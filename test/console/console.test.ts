import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { all, dependency, invalidation, message, record, verdict } from "../support/books.js";
import { scratch } from "../support/needs.js";
import { plantedChat } from "../support/planted.js";
import { newServer, PATIENT, spawnServer } from "../support/servers.js";
import { hasBrowser, SERVING, withBrowser } from "./browser.js";
import { monthsOfTalk, whatsApp } from "./months.js";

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
  const told = async (address, more = [], own = undefined) => {
    const opened = await start(own);
    await opened.space.append([...STORY, ...more]);
    await opened.visit({ panel: "conversation", ...address });
    return opened;
  };
  const talked = async (address, more = [], own = undefined) => {
    const opened = await start(own);
    await opened.space.append([...monthsOfTalk(), ...more]);
    await opened.visit(address);
    return opened;
  };
  const file = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

  it("follows the head, travels by slider, mark and key, and keeps its position in a link", async () => {
    const { page, space, texts, text, poll, copyLink, address } = await told({ clock: "log" });
    await texts(SAID).toEqual(TRANSCRIPT);
    await space.append([message("m5", "Cy", "Hello"), invalidation("i1", "m2")]);
    await texts(SAID).toEqual([...TRANSCRIPT.toSpliced(1, 1), "Hello"]);
    await texts(".track .mark").toEqual(["update at seq 6", "withdrawal at seq 12"]);
    const link = await copyLink();

    const slider = page.getByRole("slider", { name: "Position" });
    await slider.fill("2");
    await texts(SAID).toEqual(TRANSCRIPT.slice(0, 2));
    await text(".where").toContain("Seq 2 of 12last said 1 Mar 2026, 05:01");
    expect(address().at).toBe("2");
    for (const [key, seq] of [
      ["]", 6],
      [",", 5],
      ["ArrowLeft", 4],
      ["[", 0],
    ]) {
      await page.keyboard.press(key);
      await text(".where").toContain(`Seq ${seq} of`);
      await poll(() => slider.inputValue()).toBe(String(seq));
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

  it("travels through an imported chat by when it was said, and by when it was logged", async () => {
    const { page, texts, text, press, address } = await talked({ panel: "people" });
    const own = '[aria-label="Bo"] [aria-label="In their own words"] .text';
    await texts(own).toEqual(["I moved to Bristol"]);
    await text('[aria-label="Bo"] .hearsay .record').toMatch(/^Bo is allergic to peanutssaid by Ana/);
    await texts(".track .mark").toEqual(["withdrawal at 8 Mar 2026", "update at 4 Apr 2026"]);
    await page.getByRole("slider", { name: "Position" }).fill("40");
    await text(".where").toContain("said by 10 Feb 2026, 23:59");
    await texts(".record .text").toEqual([
      "Ship the kiosk on 20 March",
      "I live in Leeds",
      "I will sign the lease by 10 February",
    ]);
    // The clocks go forward on this day.
    await page.keyboard.press("]");
    await text(".where").toContain("8 Mar 2026, 23:59");
    await text('[aria-label="The group"]').toContain("hold the kiosk");
    await page.keyboard.press(",");
    await text('[aria-label="The group"]').toContain("Ship the kiosk");
    await page.getByLabel("Go to a day").fill("2026-01-11");
    await page.getByRole("link", { name: "Conversation" }).click();
    await text(".transcript .id").toMatch(/leeds\nm31\nm32$/);

    await press("when it was logged");
    await page.getByRole("slider", { name: "Position" }).fill("401");
    await page.keyboard.press("3");
    await texts(".record .text").toEqual(["I live in Leeds"]);
    expect(address()).toMatchObject({ at: "401", panel: "people" });
  });

  it("spans all of a conversation that is not logged in order of time", async () => {
    const earlier = Array.from({ length: 30 }, (_, at) =>
      message(`old${at}`, "Ana", "Hi", { time: "2025-06-01T15:00Z" }),
    );
    const { page, text, poll } = await talked({ panel: "conversation" }, earlier);
    const slider = page.getByRole("slider", { name: "Position" });
    await poll(() => slider.getAttribute("max")).toBe("348");
    await slider.fill("0");
    await text(".transcript .id").toMatch(/^old0\n/);
  });

  it("follows a citation to its message, and shows that in view and marked, whatever the filters", async () => {
    const { page, texts, text, follow, poll, visit } = await talked({
      panel: "ask",
      speaker: "Di",
      question: "Who is allergic to peanuts?",
    });
    const isInView = () =>
      page.locator(".transcript [aria-current]").evaluate(async (row) => {
        for (let frame = 0; frame < 5; frame++) await new Promise(requestAnimationFrame);
        const [inner, outer] = [row, row.parentElement].map((each) => each.getBoundingClientRect());
        return inner.top >= outer.top && inner.bottom <= outer.bottom;
      });
    await follow("Show in conversation", '[aria-label="Messages"]');
    await texts(".transcript [aria-current] .text").toEqual(["Bo is allergic to peanuts"]);
    await poll(isInView).toBe(true);
    await page.setViewportSize({ width: 900, height: 700 });
    await poll(isInView).toBe(true);

    await visit({ panel: "ask", question: "Where does Bo live?" });
    await follow(/^(bristol|\^\d+)$/, ".context");
    await text(".inspector").toContain("I moved to Bristol");
    await visit({ panel: "ask", question: "Should we order a teapot?" });
    await text(".context").toContain("(from teapot)");
    await page
      .locator(".context a", { hasText: /^teapot$/ })
      .first()
      .click();
    await texts(".around .id").toEqual(["m168", "m169", "teapot", "m171", "m172"]);
    await follow("Show in conversation", ".inspector");
    await texts(".transcript [aria-current] .id").toEqual(["teapot"]);
    await poll(isInView).toBe(true);
  });

  it("corrects a record, removes one and brings it back, and shows how the matter changed", async () => {
    const { page, space, texts, text, press, follow } = await talked({ panel: "people" });
    const history = '[aria-label="How it changed"] .record';
    await follow("I moved to Bristol");
    await texts(`${history} .text`).toEqual(["I moved to Bristol", "I live in Leeds"]);
    await press("Correct");
    await press("Save the correction");
    await text(".inspector [role=alert]").toContain("Nothing is changed");
    await page.getByLabel("Text").fill("Bo lives in Bath");
    await press("Save the correction");
    await texts(`${history} .text`).toEqual(["Bo lives in Bath", "I moved to Bristol", "I live in Leeds"]);
    await text(history).toContain("Bristolcorrected");
    await press("Remove");
    await text('[aria-label="Bo"]').toContain("I live in Leeds");
    await press("Reinstate");
    await text('[aria-label="Bo"]').toMatch(/^(?!.*Leeds).*Bath/);
    await press("It does not replace the one below");
    await text('[aria-label="Bo"]').toMatch(/Bath.*Leeds/);

    await follow("sign the lease", "main");
    await press("Correct");
    await page.getByLabel("About whom").fill("Di");
    await page.getByLabel("Progress").selectOption("done");
    await page.keyboard.press("Tab");
    await page.getByLabel("Why, for the log").press("Enter");
    await text('[aria-label="Di"] .hearsay').toContain("done commitment");
    expect(await space.state({ progress: "done" })).toMatchObject([{ owner: "Di", source: "Cy", due: "2026-02-10" }]);
    await follow("send the report", "main");
    await press("Mark as done");
    await text('[aria-label="Di"] [aria-label="In their own words"]').toContain("done commitment");
    expect(await space.state({ progress: "open" })).toEqual([]);
  });

  it("opens on what fell beside the sentence that felled it, on doubts to settle and on open commitments", async () => {
    const { page, space, texts, text, press, follow } = await talked();
    await texts('[aria-label="Verdicts that fell"] .text').toEqual([
      "The kiosk may ship",
      "Ship the kiosk on 20 March",
      "Actually, hold the kiosk until May",
    ]);
    await text('[aria-label="Open commitments"] .record').toMatch(
      /^I will sign.*Cyoverdue.*\nI will send the report by 1 DecemberDi\d/,
    );
    const changed = '[aria-label="Changed lately"] .record .text';
    await texts(changed).toEqual([
      "I moved to Bristol",
      "I live in Leeds",
      "Actually, hold the kiosk until May",
      "Ship the kiosk on 20 March",
    ]);
    await texts(".doubt .text").toEqual([
      "My desk is by the window",
      "I have a standing desk",
      "We meet in room 4",
      "Room 9 is free from now on",
    ]);
    await page.getByRole("button", { name: "Both hold" }).first().dblclick();
    await texts(".doubt").toHaveLength(1);
    await press("The later replaces it");
    await texts(".doubt").toEqual([]);
    await text(changed).toMatch(/^Room 9 is free from now on\nWe meet in room 4/);
    expect(await space.state({ owner: "Di" })).toHaveLength(4);
    await press("The verdict still holds");
    await texts('[aria-label="Verdicts that fell"]').toEqual([]);
    expect((await space.check("go")).status).toBe("valid");

    await page.keyboard.press("3");
    await follow("kiosk", '[aria-label="Things"]');
    await texts(".context").toEqual([(await space.brief({ about: "kiosk" })).context]);
    await texts('[aria-label="Records about it"] .text').toEqual(["Actually, hold the kiosk until May"]);
    await follow("All people and things");
    await follow("Brief", '[aria-label="Cy"]');
    await texts(".context").toEqual([(await space.brief({ about: "Cy" })).context]);
    await texts('[aria-label="Open commitments"] .text').toEqual(["I will sign the lease by 10 February"]);
  });

  it("searches verdicts, locks what is private, puts words in place of ids, and keeps filters in a link", async () => {
    const many = Array.from({ length: 150 }, (_, at) => verdict(`v${at}`, ["m1"]));
    const { page, space, texts, text, press, visit, copyLink } = await talked({ panel: "verdicts" }, many);
    const reopen = async () => {
      await page.goto(await copyLink());
      await page.reload();
    };
    await texts(".list a").toHaveLength(100);
    await press("Load more");
    await texts(".list a").toHaveLength(152);
    await page.getByLabel("Search the verdicts").pressSequentially("Teapot ord");
    await text(".list a").toMatch(/^Order a teapot.*private$/);
    await page.getByLabel("Search the verdicts").fill("kiosk");
    await press("withdrawn");
    await reopen();
    await text(".list a").toMatch(/^The kiosk may ship(?!.*private).*$/);
    await texts('[aria-label="Status"] [aria-pressed="true"]').toEqual(["withdrawn"]);

    await visit({ panel: "conversation" });
    await page.getByLabel("Speaker").selectOption("Bo");
    await page.getByLabel("Go to a day").fill("2026-01-03");
    await reopen();
    await texts(".transcript .id").toEqual(["m1", "m5"]);
    await visit({ panel: "people" });
    await texts(".record:has(.lock) :is(.text, .lock)").toEqual(["Get Bo a teapot", " private to Ana, Cy"]);

    const { id } = await space.invalidate({ id: "gift" }, "failed", { note: "sold out" });
    await space.reinstate(id);
    await space.rejectLink("r-room4", "r-room9");
    await visit({ panel: "audit", item: "gift" });
    await text(".logged p").toMatch(
      /^unrelated: “We meet in room 4” and “Room 9 is free from now on”\nlifts “Order a teapot” failed: sold out private\n“Order a teapot” failed: sold out private\n/,
    );
    await text(".life").toContain("Withdrawn by “Order a teapot” failed: sold out");
    await visit({ panel: "changes", from: 400, at: 405 });
    await texts(".change:has(.lock) .text").toEqual(["Get Bo a teapot"]);
  });

  it("keeps the focus where the user is, and takes no key from a field or a dialog", async () => {
    const { page, text, texts, poll, press, follow, address } = await talked({ panel: "people" });
    const focus = () =>
      poll(() =>
        page.evaluate(() => ((each) => each.ariaLabel ?? (each.id || each.textContent))(document.activeElement)),
      );
    await follow("I moved to Bristol");
    await focus().toBe("Details");
    await follow("I live in Leeds", ".inspector");
    await press("Correct");
    await page.keyboard.type("1, l?");
    await page.keyboard.press("Escape");
    expect([address().panel, await page.getByLabel("Text").inputValue()]).toEqual([
      "people",
      expect.stringContaining("1, l?"),
    ]);
    await page.keyboard.press("?");
    await page.keyboard.press("2");
    await page.keyboard.press("Escape");
    await texts("dialog").toEqual([]);
    expect(address()).toMatchObject({ panel: "people", item: "r-leeds" });
    await page.keyboard.press("Escape");
    await focus().toMatch(/^I moved to Bristol/);
    await press("Import a chat");
    await page.keyboard.press("Escape");
    await focus().toBe("Import a chat");

    await page.keyboard.press("4");
    await page.keyboard.press("2");
    await page.keyboard.press("/");
    await focus().toBe("question");
    await page.keyboard.type("room\n");
    await text(".context").toContain("room 4");
    await page.keyboard.type(" 1, 2");
    expect([address().panel, await page.locator("#question").inputValue()]).toEqual(["ask", "room 1, 2"]);
  });

  it("asks as any viewer, shows the exact context, and leaves one receipt for one question", async () => {
    const { page, space, texts, text } = await told({ clock: "log" });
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
      expect.poll(async () => (await page.locator(`.node${kind} bdi`).allTextContents()).sort(), PATIENT);
    const path = ["Claim book", "Claim safe", "menu@3", "pesto@1"];
    await page.locator(".node", { hasText: "pesto@1" }).click();
    await text(".notice.warn").toContain("2 verdicts would fall");
    await labels(".would-fall").toEqual(path);
    expect(await space.head()).toBe(10);
    await page.getByLabel("Reason").selectOption("revoked");
    await page.getByLabel("Note").fill("traces");
    await press("Invalidate");
    await labels(":is(.failing, .cause)").toEqual(path);
    await labels(".cause").toEqual(["pesto@1"]);
    await labels(".valid").toHaveLength(3);
    expect(await page.locator(".graph g.failing").count()).toBe(3);
    expect(await all(space.events({ after: 10 }))).toMatchObject([
      { target: { name: "pesto" }, reason: "revoked", note: "traces" },
    ]);
    await press("Reinstate", "section.card");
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
    await texts(".change > small").toEqual(["revoked: pesto@1", "revoked: pesto@1"]);
  });

  it("reinstates what expired and what no graph draws, and leaves a failed preview", async () => {
    const { page, space, texts, text, press, follow, visit } = await talked({ panel: "verdicts", verdict: "gift" });
    await page.locator(".node", { hasText: "Get Bo a teapot" }).click();
    await page.getByLabel("Reason").selectOption("expired");
    await press("Invalidate");
    await text(".split .notice.bad").toContain("Ana: Get Bo a teapot private expired at seq");
    await press("Reinstate", "section.card");
    await text(".in-force").toContain("There is none");

    await page.getByText("something that is not drawn").click();
    const preview = async (id) => {
      await page.getByLabel("An event's id").fill(id);
      await press("Preview");
    };
    await preview("peanut");
    await text("[role=alert]").toContain('"peanut"');
    await press("Cancel");
    await texts("[role=alert]").toEqual([]);
    await preview("peanuts");
    await text(".notice.warn").toContain("1 record, 1 message would fall");
    await press("Invalidate");
    await text(".in-force").toContain("Ana: “Bo is allergic to peanuts” retracted");
    await press("Reinstate", ".in-force");
    await text(".in-force").toContain("There is none");
    expect((await space.check("r-peanuts")).status).toBe("valid");

    await space.invalidate({ name: "zip", range: "<2" }, "revoked");
    await visit({ panel: "audit" });
    await follow("zip@<2 revoked");
    await press("Reinstate");
    await text(".inspector").toContain("Lifted at seq 422");
  });

  it("shows a message in view among long ones, and retracts it in a space that has no verdict", async () => {
    const { page, space, visit, text, texts, press, poll } = await start();
    const log = "line\n".repeat(200);
    await space.append([log, log, "The code is 4417", log].map((said, at) => message(`m${at}`, "Ana", said)));
    await visit({ panel: "conversation", item: "m2" });
    await texts(".around .id").toEqual(["m0", "m1", "m2", "m3"]);
    await poll(async () => (await page.locator(".around [aria-current]").boundingBox()).y).toBeLessThan(500);
    await page.getByText("What would fall without it").click();
    await text(".inspector .notice.warn").toContain("1 message would fall");
    await press("Invalidate");
    await texts(".transcript .id").toEqual(["m0", "m1", "m3"]);
    await press("Reinstate");
    await texts(".transcript .id").toHaveLength(4);
  });

  it("says so when any read fails or is slow, and reads it again on request", async () => {
    const { page, texts, text, press, poll, hold } = await told({ clock: "log" });
    await texts(SAID).toEqual(TRANSCRIPT);
    const request = await hold(/state\?.*limit=500/, () => page.keyboard.press("3"));
    await poll(() => page.getByRole("progressbar").count()).toBe(1);
    await request.fulfill({ status: 500, json: { code: "corrupt", detail: "A page is damaged." } });
    await text("[role=alert]").toContain("A page is damaged.");
    await press("Try again");
    await texts("[role=alert], progress").toEqual([]);
  });

  it("keeps a verification, checks it later, and signs nothing after a failure", async () => {
    const { page, space, texts, text, press, follow } = await talked({ panel: "audit" });
    const [head, { root }] = [await space.head(), await space.checkpoint()];
    await text(".facts").toContain("Viewscaught up Writernot running");
    await texts("[download], .hashes").toEqual([]);
    await press("Verify");
    await text(".notice.good").toContain(`Verified through seq ${head}`);
    const [download] = await Promise.all([page.waitForEvent("download"), follow("Save the signed checkpoint")]);
    const saved = readFileSync(await download.path(), "utf8");
    await space.say("Ana", "Later");
    await page.keyboard.press("2");
    await page.keyboard.press("8");
    await text(".notice.warn").toContain("does not cover the 1 event since");
    await text(".hashes dd").toMatch(new RegExp(`^${root}`));
    expect((await space.verify({ checkpoint: JSON.parse(saved) })).checkpoint.size).toBe(head);

    await page.getByText("against an earlier result").click();
    const check = (name, content) => page.getByLabel("Choose a saved file").setInputFiles(file(name, content));
    await check("friday.json", Buffer.from(`\ufeff${saved}`, "utf16le"));
    await text(".notice.good").toMatch(`The first ${head} events are as signed`);
    await check("notes.txt", "hello");
    await text("[role=alert]").toContain("notes.txt holds no signed checkpoint");
    await check("edited.json", saved.replace(root, "0".repeat(64)));
    await text(".notice.bad").toMatch(/^1 fault.*Nothing was signed.*changed after it was signed/);
    await texts("[download], .hashes").toEqual(["Save the report"]);
    await press("Older");
    await texts(".logged .seq").toEqual(Array.from({ length: 50 }, (_, at) => String(head - 49 - at)));
  });

  it("draws a path of 2,000 steps by its two ends", async () => {
    const chain = Array.from({ length: 2000 }, (_, at) => dependency(`p${at}@1`, `p${at + 1}@1`));
    const { texts, text } = await told({ panel: "verdicts" }, [
      ...chain,
      verdict("deep", ["p0@1"]),
      invalidation("i1", "p2000@1"),
    ]);
    await texts(".node.cause bdi").toEqual(["p2000@1"]);
    await texts(".node:is(.failing, .cause)").toHaveLength(10);
    await text(".graph svg").toContain("1992 more");
  });

  it("shows a certificate's map and rounds, and each summary beside its original", async () => {
    const { space, texts, text, press, visit } = await start();
    const chat = plantedChat(20);
    await space.append(chat);
    await visit({ panel: "compression" });
    await text("main").toContain("Nothing is certified");
    const { id, cells } = await space.certify({ compressors: ["truncate", "fact-list"], allowance: 0.3, rounds: 2 });
    const types = cells.map(({ factType }) => factType);
    await texts(".map td b").toEqual(
      cells
        .toSorted((a, b) => types.indexOf(a.factType) - types.indexOf(b.factType))
        .map(({ certified, violations, n }) =>
          expect.stringMatching(`^${certified ? "✓" : "[✕?]"} ${violations} of ${n}$`),
        ),
    );
    await text(".map td").toContain(`rate ≤ ${Number((100 * cells.at(-1).upperBound).toFixed(1))}%`);
    const means = (await space.get(id)).measurements[0].meanLosses.name.map(
      (loss) => `${Number((loss / 100).toFixed(1))}%`,
    );
    await text(".charts title").toContain(`Loss of name by round\ntruncate: ${means.join(", ")}\nfact-list: 0%, 0%`);
    await texts(".track .certificate").toHaveLength(1);
    await press("Write summaries");
    await texts(".pair").toHaveLength(4);
    await press("Load more");
    await texts('.pair:nth-of-type(5) [aria-label="Summary"] .text').toEqual([(await space.summaries())[4].text]);
    await texts(".pair:nth-of-type(5) p .text").toEqual(
      chat.slice(24, 30).map((each) => `${each.speaker}: ${each.text}`),
    );
  });

  it("gives one account of a refusal, and says what is served whatever was decided last", async () => {
    const { space, texts, text, press, visit, follow } = await start();
    await space.append(plantedChat(20));
    await visit({ panel: "compression" });
    await space.certify({ samples: 3, rounds: 1 });
    await text(".card h2").toMatch(/^Refused No compressor/);
    await texts(".outcomes p").toEqual([
      "Not used: too few samples to tell",
      expect.stringMatching(/^Not used: it loses/),
    ]);
    await text("main").toMatch(/^(?!.*needs \d+ more).*Too little history/s);
    await texts(".serving").toEqual(["Only originals are served. "]);

    const { id, seq } = await space.certify({ compressors: ["fact-list"], allowance: 0.4, rounds: 1 });
    await texts(".outcomes p").toEqual(["Chosen"]);
    await text(".serving").toContain("Only originals are served");
    await press("Write summaries");
    await text(".serving").toContain(`Summaries are served, under the certificate at seq ${seq}`);
    expect(await space.certify({ compressors: ["truncate"], allowance: 0.4, rounds: 1 })).toMatchObject({
      decision: "refuse",
    });
    await text(".outcomes p").toMatch(/^Not used: it loses/);
    await text(".serving").toMatch(/^Summaries are served.*This refusal does not withdraw them/);
    expect((await space.context()).items.map(({ kind }) => kind)).toContain("certified");

    await follow("certificate at seq");
    await space.invalidate({ id }, "revoked");
    await text(".serving").toContain("Only originals are served");
    expect((await space.context()).items.map(({ kind }) => kind)).not.toContain("certified");
  });

  it("imports a dropped export into an empty store, once it is told the order of the dates", async () => {
    const { page, book, url, texts, text, press, hold } = await start(await newServer(SERVING));
    await page.goto(url);
    await text("main").toContain("Nothing is stored yet");
    const dataTransfer = await page.evaluateHandle((content) => {
      const dropped = new DataTransfer();
      dropped.items.add(new File([content], "chat.csv"));
      return dropped;
    }, "speaker,text,time\nAna,Hi,03/04/2026 10:00\nBo,Hello,03/04/2026 10:01\n");
    await page.keyboard.press("?");
    await page.dispatchEvent("dialog", "drop", { dataTransfer });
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
    const request = await hold(/import-file(?!.*dryRun)/, () => press("Import 2 messages"));
    await page.keyboard.press("Escape");
    await texts("dialog, .toast").toEqual(["Importing…"]);
    await request.continue();
    await page.getByRole("link", { name: "Open the conversation" }).click();
    await texts(SAID).toEqual(["Hi", "Hello"]);
    expect(await book.spaces()).toEqual(["a/b #1"]);
    expect(await book.space("a/b #1").messages({ viewer: "Cy" })).toEqual([]);
  });

  it("gives each WhatsApp chat a space, a zone and an audience, stores none twice, and names a bad file", async () => {
    const { page, book, space, text, texts, press, follow } = await talked();
    const head = await space.head();
    const choose = async (...files) => {
      await press("Import a chat");
      await page.locator("dialog input[type=file]").setInputFiles(files);
    };
    const fill = (label, value) =>
      page
        .getByLabel(label)
        .fill(value)
        .then(() => page.keyboard.press("Tab"));
    await choose(file("_chat.txt", whatsApp(["Eve", "Flo"], "paint", 100)));
    await text("dialog").toMatch(/chat is a new space.*private to Eve, Flo.*13 Mar 2026, 10:00/);
    expect(await page.getByLabel("Time zone").inputValue()).toBe("America/New_York");
    await fill("Time zone", "Mars");
    await text("dialog [role=alert]").toMatch(/_chat.txt.*Mars/);
    await fill("Time zone", "Asia/Tokyo");
    await text("dialog .facts").toContain("12 Mar 2026, 21:00");
    await press("Import 100 messages");
    await follow("Open the conversation");
    expect(await book.space("chat").messages({ after: 0, limit: 1 })).toMatchObject([
      { time: "2026-03-13T01:00:00.000Z" },
    ]);

    await choose(file("a.txt", whatsApp(["Ivy", "Jo"], "tea", 4)), file("b.txt", whatsApp(["Kit", "Lu"], "tax", 4)));
    await text("dialog .notice.warn").toContain("remembered as one chat");
    await press("Cancel");

    // Every iPhone gives its export this name.
    await choose(
      file("_chat.txt", whatsApp(["Gil", "Hal"], "tiles")),
      file("bad.jsonl", '{"speaker":"Ana","text":"Hi"}\n{"speaker"'),
    );
    await text("dialog [role=alert]").toMatch(/^bad.jsonl, line 2/);
    await text(".destination").toBe("chat-2 is a new space.");
    await fill("Into the space", space.name);
    await text(".destination").toContain("the two would be mixed");
    await fill("Into the space", "");
    await text(".destination").toBe("chat-2 is a new space.");
    await page.getByLabel("Everyone may see it").check();
    await text("dialog .facts").toContain("It is public");
    await press("Import 150 messages");
    await texts("dialog .notice").toEqual([
      expect.stringContaining("imported 150 messages into chat-2"),
      expect.stringMatching(/^bad.jsonl, line 2/),
    ]);
    await follow("Open the conversation");

    await choose(file("_chat.txt", whatsApp(["Eve", "Flo"], "paint")));
    await text(".destination").toContain("chat already holds 100 of these");
    await press("Import 50 new messages");
    await text("dialog .notice").toMatch(
      /50 messages into chat, with 100 duplicates.*read another way.*“Replace earlier copies”/,
    );
    expect(await Promise.all([space, book.space("chat"), book.space("chat-2")].map((each) => each.head()))).toEqual([
      head,
      150,
      150,
    ]);
    await press("Back to the options");
    await text(".destination").toContain("already holds 150");
    await page.getByLabel("Replace earlier copies").check();
    await press("Import it again");
    await text("dialog .notice").toContain("The old copies of 100 of its messages were erased");
    const times = (await book.space("chat").messages({ limit: 500 })).map(({ time }) => time.slice(11, 13));
    expect(times).toEqual(Array(150).fill("14"));
  });

  it("asks for a key, offers only what it allows, and asks again when it is revoked", async () => {
    const { page, book, texts, text, visit } = await told({}, [], await newServer(SERVING));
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
    await page.keyboard.press("8");
    await text("main").toContain("a key that has the role auditor");
    await texts(".logged").toHaveLength(9);
    expect(await page.evaluate(() => JSON.stringify([location.href, localStorage, document.cookie]))).not.toContain(
      secret,
    );
    await visit({ space: "other" });
    await text("[role=alert]").toContain("does not open the space");
    await book.keys.revoke(id);
    await texts("h1").toEqual(["Sign in"]);
  });

  it("says when the server hangs or has gone, and every panel goes on when it is back", async () => {
    const server = await spawnServer();
    const { page, space, texts, text, press } = await talked({ panel: "conversation" }, [], server);
    await text(".transcript .id").toMatch(/m399$/);
    void server.kill("SIGSTOP");
    await page.keyboard.press("3");
    await texts(".live").toEqual(["No answer"]);
    void server.kill("SIGCONT");
    await text('[aria-label="Bo"]').toContain("Bristol");
    await texts(".live").toEqual(["Live"]);

    await server.kill();
    await page.keyboard.press("1");
    await page.keyboard.press("2");
    await text("[role=alert]").toMatch(/^No answer from.*may be out of date/);
    await page.evaluate(() => location.assign(`${location.hash}&item=r-bristol`));
    await texts(".inspector").toHaveLength(1);
    const second = await spawnServer({ data: server.data, port: server.port });
    await text(".transcript .id").toMatch(/m399$/);
    await text(".inspector").toContain("I live in Leeds");
    await texts("[role=alert]").toEqual([]);
    await space.say("Cy", "Back");
    await text(SAID).toMatch(/Back$/);

    await page.keyboard.press("8");
    await press("Verify");
    await text(".notice.good").toContain("Verified");
    await second.kill();
    await texts(".live").toEqual(["No answer"]);
    await (await spawnServer({ port: server.port })).client.space("team").append(STORY);
    await text("main").toMatch(/^(?!.*Verified through).*no longer the log that was verified/);
  });

  it("shows a change of mind on the first page of npm start", async () => {
    const server = await spawnServer({ script: "dist/start.js", env: { TMPDIR: scratch(), MINUTEBOOK_PORT: "0" } });
    const { page, url, text } = await start(server);
    await page.goto(url);
    await text('[aria-label="It rested on"]').toContain("16 May");
    await text('[aria-label="This took its place"]').toContain("23 May");
    await text('[aria-label="Changed lately"] .text').toMatch(/Bristol.*\n.*Leeds/);
    await text('[aria-label="Open commitments"] .text').toContain("by Friday");
  });

  it("keeps text as text in every panel, within a narrow window, in light and dark", async () => {
    const MARKUP = `<img src=x onerror=alert(1)><b id=made>${"W".repeat(80)}</b>`;
    const { page, visit, text, press } = await told({}, [
      message(MARKUP, MARKUP, MARKUP, { channel: MARKUP, attachments: [{ uri: "javascript:alert(1)" }] }),
      record("r4", MARKUP, MARKUP, [MARKUP], { kind: "commitment", subject: MARKUP }),
      verdict("v", ["r4"], { claim: MARKUP }),
    ]);
    await page.setViewportSize({ width: 360, height: 640 });
    const overflow = () =>
      page.evaluate(
        () =>
          [...document.querySelectorAll("html, nav, main, aside, .transcript > section")].filter(
            (each) => each.scrollWidth > each.clientWidth,
          ).length,
      );
    const shown = {
      overview: ".record",
      conversation: SAID,
      people: ".record",
      ask: ".context",
      verdicts: ".node",
      changes: ".change",
      audit: ".logged",
    };
    for (const [panel, selector] of Object.entries(shown)) {
      await visit({ panel, question: MARKUP, ...(panel === "audit" && { item: MARKUP }) });
      await text(selector).toContain(MARKUP.slice(1, 27));
      expect([await page.locator("#made, img[src=x], [href^=javascript]").count(), await overflow()], panel).toEqual([
        0, 0,
      ]);
    }
    // The bars at the top make way, and the details take the whole screen.
    await page.evaluate(() => scrollTo(0, 400));
    expect((await page.locator(".time").boundingBox()).y).toBeLessThan(-200);
    expect(await page.locator(".inspector").boundingBox()).toEqual({ x: 0, y: 0, width: 360, height: 640 });
    await press("Close the details");

    const colour = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await colour();
    await page.emulateMedia({ colorScheme: "dark" });
    expect(await colour()).not.toBe(light);
    await press("Switch between light and dark");
    await page.reload();
    expect(await colour()).toBe(light);
  });

  it("goes anywhere in 10,000 messages with few in the page, and holds the view still as they change", async () => {
    const { page, space, visit, texts, text } = await start();
    const said = (seq) => message(`m${seq}`, `P${seq % 5}`, seq % 7 === 0 ? "ok\nthen" : "ok");
    await space.import(Array.from({ length: 10_000 }, (_, at) => said(at + 1)));
    await visit({ panel: "conversation" });
    const ids = ".transcript .id";
    await texts(ids).toContain("m10000");
    const list = page.getByRole("region", { name: "Messages" });
    const placeOf = (seq) =>
      page.locator(`[data-seq="${seq}"]`).evaluate((row) => Math.round(row.getBoundingClientRect().top));

    await page.getByRole("slider", { name: "Place in the conversation" }).fill("5000");
    await texts(ids).toContain("m5000");
    // Each is near an end of the 180 that are in the page, and becomes their middle.
    for (const top of [4915, 4830, 4745, 4820]) {
      const before = await list.evaluate((view, seq) => {
        const row = view.querySelector(`[data-seq="${seq}"]`);
        view.scrollTop = row.offsetTop + 10;
        return Math.round(row.getBoundingClientRect().top);
      }, top);
      await texts(ids).toEqual(Array.from({ length: 180 }, (_, at) => `m${top - 90 + at}`));
      expect(Math.abs((await placeOf(top)) - before)).toBeLessThanOrEqual(1);
    }
    const before = await placeOf(4820);
    await space.append([invalidation("i1", "m4810"), said(10_002)]);
    await texts(ids).not.toContain("m4810");
    expect(Math.abs((await placeOf(4820)) - before)).toBeLessThanOrEqual(1);

    await list.press("Home");
    await text(ids).toMatch(/^m1\nm2\n/);
    await list.press("End");
    await text(ids).toMatch(/m10002$/);
    await visit({ panel: "conversation", message: "m7777" });
    await texts(".transcript [aria-current] .id").toEqual(["m7777"]);
    await visit({ panel: "conversation", at: 3100 });
    await text(ids).toMatch(/m3100$/);
  });
});
