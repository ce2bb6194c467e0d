import { expect, test } from "vitest";
import { read, rowsOf, saved } from "../../test/read.js";

const heard = async (lines, options) =>
  (await rowsOf(lines.join("\n"), options)).map(
    ({ time, speaker, text }) => `${time.slice(0, 16)} ${speaker}: ${text}`,
  );

test.each([
  ["German", "21.06.24, 8:40 vorm.", "21.06.24, 4:20 nachm.", "21.06.24, 10:15 abends"],
  ["older German", "21.06.24, 8:40 vorm.", "21.06.24, 4:20 nachm.", "21.06.24, 10:15 nachm."],
  ["Thai", "21/6/67 08:40", "21/6/67 16:20", "21/6/67 22:15 น."],
  ["Arabic", "\u200f٢١\u200f/٦\u200f/٢٠٢٤، ٨:٤٠ ص", "\u200f٢١\u200f/٦\u200f/٢٠٢٤، ٤:٢٠ م", "٢١/٦/٢٠٢٤، ١٠:١٥ م"],
  ["Persian", "۱۴۰۳/۴/۱، ۸:۴۰", "۱۴۰۳/۴/۱، ۱۶:۲۰", "۱۴۰۳/۴/۱، ۲۲:۱۵"],
  ["Pashto", "AP ۱۴۰۳/۴/۱ ۸:۴۰", "AP ۱۴۰۳/۴/۱ ۱۶:۲۰", "AP ۱۴۰۳/۴/۱ ۲۲:۱۵"],
  ["Occitan", "2024-06-21 08h40", "2024-06-21 16h20", "2024-06-21 22h15"],
  ["Korean", "2024. 6. 21. 오전 8:40", "2024. 6. 21. 오후 4:20", "2024. 6. 21. 오후 10:15"],
  ["Chinese", "2024/6/21 上午8:40", "2024/6/21 下午4:20", "2024/6/21 晚上10:15"],
  ["Korean words", "2024년 6월 21일 오전 8:40", "2024년 6월 21일 오후 4:20", "2024년 6월 21일 오후 10:15"],
  ["Taiwan's calendar", "113/6/21 上午8:40", "113/6/21 下午4:20", "民國113/6/21 晚上10:15"],
  ["Japan's calendar", "R6/06/21 8:40", "R6/06/21 16:20", "令和6/06/21 22:15"],
  ["short Korean", "24. 6. 21. 오전 8:40", "24. 6. 21. 오후 4:20", "24. 6. 21. 오후 10:15"],
  ["older Chinese", "2024/6/21 早上8:40", "2024/6/21 傍晚4:20", "2024/6/21 半夜10:15"],
  ["older Tamil", "21/6/2024, முற்பகல் 8:40", "21/6/2024, பிற்பகல் 4:20", "21/6/2024, பிற்பகல் 10:15"],
  ["English Buddhist", "21/6/2567 BE, 8:40 AM", "21/6/2567 BE, 16:20", "21/6/2567 BE, 10:15 nachts"],
  ["Vietnamese", "08:40, 21/06/2024", "16:20, 21/06/2024", "22:15, 21/06/2024"],
  ["Finnish", "21.6.2024 klo 8.40", "21.6.2024 klo 16.20", "21.6.2024 klo 22.15"],
  ["Hungarian", "2024. 06. 21. de. 8:40", "2024. 06. 21. du. 4:20", "2024. 06. 21. du. 10:15"],
  ["Spanish", "21/6/24, 8:40 a. m.", "21/6/24, 4:20 de la tarde", "21/6/24, 10:15 de la noche"],
])("%s stamps", async (_, ...stamps) => {
  const expected = ["08:40", "16:20", "22:15"].map((clock) => `2024-06-21T${clock} Noor: hi`);
  expect(await heard(stamps.map((stamp) => `${stamp} - Noor: hi`))).toEqual(expected);
  expect(await heard(stamps.map((stamp) => `[${stamp}] Noor: hi`))).toEqual(expected);
});

test("three days with a short year first are not taken for three years", async () => {
  const lines = [19, 20, 21].map((day) => `24/6/${day} (08:40) - Noor: hi`);
  await expect(heard(lines)).rejects.toThrow(/--date-order dmy, mdy or ymd/);
  expect((await heard(lines, { dateOrder: "ymd" }))[2]).toBe("2024-06-21T08:40 Noor: hi");
});

test.each(["24/6/21 下午4:20", "24. 6. 21. PM 4:20"])("one day written %s could be of either order", async (stamp) => {
  await expect(heard([`${stamp} - Noor: hi`])).rejects.toThrow(/--date-order dmy, mdy or ymd/);
  expect(await heard([`${stamp} - Noor: hi`], { dateOrder: "ymd" })).toEqual(["2024-06-21T16:20 Noor: hi"]);
});

test("two days show that the day comes first, wherever the afternoon is written", async () => {
  const lines = ["21/6/24 下午4:20 - Noor: hi", "22/6/24 下午4:20 - Noor: hi"];
  expect((await heard(lines))[1]).toBe("2024-06-22T16:20 Noor: hi");
});

test("what iOS adds to a caption goes, in any language", async () => {
  const line = "\u200e[21/06/2024 08:40:00] Noor: Le quai \u200eimage absente";
  expect(await heard([line])).toEqual(["2024-06-21T08:40 Noor: Le quai"]);
});

test("the stamps of older iPhones", async () => {
  const lines = ["6/21/14, 4:20:59 PM: Noor: at 5:30: ok", "6/21/14, 4:59:00 PM: Kai: hi"];
  expect(await heard(lines)).toEqual(["2014-06-21T16:20 Noor: at 5:30: ok", "2014-06-21T16:59 Kai: hi"]);
});

const LOCALES = `af am ar ar-EG ar-SA az bg bn ca ckb cs da de el en en-CA en-GB en-IN es es-MX et fa fi fil fr fr-CA ga gu he hi
  hr hu id it ja kk kn ko lo lt lv mai mk ml mr ms my nb ne nl pa pl pt pt-PT ro ru sk sl sq sr sv sw ta te th tr uk ur uz vi zh zh-TW`;

test.each(LOCALES.split(/\s+/))("what Intl writes for %s, on both clocks", async (locale) => {
  const instants = [0.5, 6.25, 11.75, 12.5, 15, 19.5, 23.25].map((hour) => Date.UTC(2024, 5, 21) + hour * 3_600_000);
  for (const clock of [{ hourCycle: "h23" }, { hourCycle: "h12" }, { hourCycle: "h12", dayPeriod: "short" }]) {
    const parts = { year: "numeric", month: "numeric", day: "numeric", hour: "numeric", minute: "2-digit" };
    const { format } = new Intl.DateTimeFormat(locale, { ...parts, ...clock, timeZone: "UTC" });
    const rows = await rowsOf(instants.map((ms) => `${format(ms)} - Noor: hi`).join("\n"), { format: "whatsapp" });
    expect(
      rows.map(({ time }) => Date.parse(time)),
      format(instants[0]),
    ).toEqual(instants);
  }
});

test("Yoruba's minutes, which have no leading zero", async () => {
  const lines = ["21/6/2024, 8:40 - Noor: hi", "21/6/2024, 15:5 - Kai: hi"];
  expect(await heard(lines)).toEqual(["2024-06-21T08:40 Noor: hi", "2024-06-21T15:05 Kai: hi"]);
});

test.each([
  ["no word is known", ["8:40 Z.MU.", "4:20 Z.MW."], 1],
  ["there is one message", ["4:20 kisɛ́ndɛ"], 1],
  ["the morning's is not known", ["12:30m", "4:20f"], 1],
  ["the afternoon's is not known", ["8:40 vorm.", "4:20 nam."], 2],
  ["they look like weekdays", ["8:40 Ma", "4:20 Mo"], 1],
  ["one looks like a zone", ["4:20 UT"], 1],
])("stamps are refused at their line where %s", async (_, clocks, line) => {
  const refusal = new RegExp(`line ${line}: begins with the time .* not understood.*24-hour`);
  await expect(heard(clocks.map((clock) => `21/6/2024, ${clock} - Noor: hi`))).rejects.toThrow(refusal);
  await expect(heard(clocks.map((clock) => `[21/6/2024, ${clock}] Noor: hi`))).rejects.toThrow(refusal);
});

test.each("brx bs-Cyrl chr dsb dz ee fa-AF fur gd haw hsb kab pcm rn sah smn sr-ME yo".split(" "))(
  "what Intl writes for %s is read rightly or refused",
  async (locale) => {
    const instants = [0.5, 6.1, 12.5, 15, 23.25, 30].map(
      (hour) => Date.UTC(2024, 5, 21) + Math.round(hour * 3_600_000),
    );
    for (const hourCycle of ["h23", "h12"]) {
      const style = { dateStyle: "short", timeStyle: "short", hourCycle, timeZone: "UTC" };
      const { format } = new Intl.DateTimeFormat(locale, style);
      const outcome = await rowsOf(instants.map((ms) => `${format(ms)} - Noor: hi`).join("\n")).then(
        (rows) => rows.map(({ time, speaker, text }) => [Date.parse(time), speaker, text]),
        ({ code }) => code,
      );
      expect(["invalid", instants.map((ms) => [ms, "Noor", "hi"])]).toContainEqual(outcome);
    }
  },
);

test("a typed log under a dated heading is no export", async () => {
  const { format } = await read(saved("21/06/24 stand-up 10:00 - notes\nAna: hi\nBo: hello\nAna: bye"));
  expect(format).toBe("text");
});

test("a line of a message that only looks like a stamp stays in it, and is reported", async () => {
  const { rows, notes } = await read(saved("21/06/24, 08:40 - Noor: plan:\n22/06/24 picnic 10:00 - bring: bread"));
  expect(rows.map(({ text }) => text)).toEqual(["plan:\n22/06/24 picnic 10:00 - bring: bread"]);
  expect(notes).toContainEqual(expect.stringMatching(/unknown words.*\(1\)/));
});

test.each([
  ["Tide table 2024.pdf (file attached)", "", "Tide table 2024.pdf"],
  ["DOC-20240621-WA0002. (file attached)\nTides", "Tides", "DOC-20240621-WA0002."],
  ["Gezeiten.pdf (Datei angehängt)\nGezeiten.pdf", "", "Gezeiten.pdf"],
  ["IMG-20240621-WA0007.jpg (fájl csatolva)\nThe pier at dawn", "The pier at dawn", "IMG-20240621-WA0007.jpg"],
  ["\u200e<Anhang: 00000012-PHOTO-2024-06-21.jpg>", "", "00000012-PHOTO-2024-06-21.jpg"],
  ["\u200e<附件：00000003-PHOTO.jpg>", "", "00000003-PHOTO.jpg"],
  ["Look \u200e< pièce jointe : 00000013-PHOTO.jpg >", "Look", "00000013-PHOTO.jpg"],
  ["Tides.pdf • \u200e3 pages \u200e<attached: 00000014-Tides.pdf>", "", "00000014-Tides.pdf"],
  ["Eggs • milk \u200e<attached: 00000015-PHOTO.jpg>", "Eggs • milk", "00000015-PHOTO.jpg"],
  ["The pier \u200eimage omitted", "The pier", undefined],
  ["try tides.org (the new site)", "try tides.org (the new site)", undefined],
])("the attachment of %j", async (said, text, uri) => {
  const [row] = await rowsOf(`21/06/24, 08:40 - Noor: ${said}`);
  expect([row.text, row.attachments?.[0].uri]).toEqual([text, uri]);
});

test("a document before the first photo, in a language with no known word for either", async () => {
  const said = ["Skrá.pdf (skrá hengd við)", "IMG-20240621-WA0007.jpg (skrá hengd við)", "Skrá.pdf (sú nýja)"];
  const rows = await rowsOf(said.map((line) => `21/06/24, 08:40 - Noor: ${line}`).join("\n"));
  expect(rows.map(({ text }) => text)).toEqual(["", "", said[2]]);
});

test("media that were left out, in any language, are counted", async () => {
  const lines = ["<Medien ausgeschlossen>", "<Без медиафайлов>", "<省略多媒体文件>", "<3"];
  const { rows, skipped } = await read(saved(lines.map((line) => `21/06/24, 08:40 - Noor: ${line}`).join("\n")));
  expect([rows.map(({ text }) => text), skipped]).toEqual([["<3"], { "messages with no text": 3 }]);
});
