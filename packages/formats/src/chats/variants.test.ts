import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { fixture, read, rowsOf, zip } from "../../test/read.js";

const decoder = new TextDecoder("latin1");
const CP1252 = new Map(Array.from({ length: 256 }, (_, byte) => [decoder.decode(Uint8Array.of(byte)), byte]));
// Not every Node release decodes the range in which Windows-1252 differs from Latin-1.
CP1252.set("’", 0x92);

const VARIANTS = [
  ["a byte-order mark and CRLF", (text) => `\ufeff${text.replaceAll(/\r?\n/g, "\r\n")}`],
  ["no last line break", (text) => text.trimEnd()],
  ["empty lines at both ends", (text) => `\n\n${text}\n\n`],
  ["UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
  ["UTF-16 big-endian with no mark, named", (text) => Buffer.from(text, "utf16le").swap16(), { encoding: "utf-16be" }],
  [
    "Windows-1252, named",
    (text) => Buffer.from([...text].map((char) => CP1252.get(char) ?? expect.unreachable(char))),
    { encoding: "windows-1252" },
  ],
];
const FILES =
  "native.jsonl claude.json claude-code.jsonl codex.jsonl messenger.json zoom.txt chatgpt.json discord.json log.txt meeting.srt table.csv teams.vtt telegram.json whatsapp.txt".split(
    " ",
  );
const textOf = (name) => readFileSync(fixture(name), "utf8");

describe.each(VARIANTS)("with %s", (_, save, options = undefined) => {
  test.each(FILES)("%s reads as the clean file does", async (name) => {
    const { rows } = await read(fixture(name));
    expect(rows.length).toBeGreaterThan(1);
    expect(await rowsOf(save(textOf(name)), options)).toEqual(rows);
  });

  test("a Slack export reads as the clean one does", async () => {
    const paths = readdirSync(fixture("slack"), { recursive: true }).filter((path) => path.endsWith(".json"));
    const archive = zip(paths.map((path) => [path, save(textOf(`slack/${path}`))]));
    expect(await rowsOf(archive, options)).toEqual((await read(fixture("slack"))).rows);
  });
});
