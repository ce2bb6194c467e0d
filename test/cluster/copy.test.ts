import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createServer } from "node:net";
import { expect, it, onTestFinished } from "vitest";
import { shell } from "../support/cli.js";
import { scratch } from "../support/needs.js";

it("a killed copy leaves no scratch views, which no erasure would find", async () => {
  const [terminal, temporary] = [shell(), scratch()];
  await terminal.text("import -", { input: "Ana: I play the xylophone.\nBo: Since when?\n" });
  const silent = createServer((socket) => socket.on("error", () => {}).resume());
  await once(silent.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void silent.close());
  let child: { kill(signal: string): void };
  const ended = terminal.run(`copy kafka://127.0.0.1:${silent.address().port}/log`, {
    env: { TMPDIR: temporary },
    onSpawn: (it) => {
      child = it;
    },
  });
  await once(silent, "connection");
  child.kill("SIGKILL");
  await ended;
  expect(readdirSync(temporary)).toEqual([]);
});
