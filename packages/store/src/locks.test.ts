import { spawnSync } from "node:child_process";
import { cpSync } from "node:fs";
import { createRequire } from "node:module";
import { expect, it, onTestFinished } from "vitest";
import { scratch } from "../../../test/support/needs.js";
import { StoreFile } from "./file.js";

const OVERWRITE = `const [lmdb, path] = process.argv.slice(1);
  const db = require(lmdb).open({ path, noSubdir: false, encoding: "binary", keyEncoding: "binary" });
  for (let round = 0; round < 20; round++)
    db.transactionSync(() => [...db.getKeys()].forEach((key) => db.putSync(key, Buffer.alloc(500, "b"))));
  db.close();`;

it.runIf(process.platform === "linux")("keeps its snapshot and its right to write after its folder is copied", () => {
  const folder = scratch();
  const file = new StoreFile(folder, "none");
  onTestFinished(() => file.close());
  const keys = Array.from({ length: 200 }, (_, at) => [at]);
  file.write(() => {
    for (const key of keys) file.put(key, "a".repeat(500));
  });
  const snapshot = file.snapshot();
  cpSync(folder, scratch(), { recursive: true });

  const lmdb = createRequire(import.meta.url).resolve("lmdb");
  expect(spawnSync(process.execPath, ["--eval", OVERWRITE, lmdb, folder]).status).toBe(0);
  expect(new Set(keys.map((key) => String(snapshot.peek(key))))).toEqual(new Set(["a".repeat(500)]));
  snapshot.release();
  file.write(() => file.put([0], `${file.text([1])?.[0]}c`));
  expect(file.text([0])).toBe("bc");
});
