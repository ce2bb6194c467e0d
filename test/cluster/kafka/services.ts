import { describe, expect, it, onTestFinished } from "vitest";
import { all, invalidation, message, verdict } from "../../support/books.js";
import { shell } from "../../support/cli.js";
import { eventually, newName, newNode } from "../support/nodes.js";
import { spacesOf } from "./records.js";

/** Starts a command that runs until it is told to stop. */
function service(terminal, args) {
  const running = { stderr: "" };
  running.ended = terminal.run(args, {
    onSpawn(child) {
      running.child = child;
      child.stderr.on("data", (text) => {
        running.stderr += text;
      });
    },
  });
  onTestFinished(async () => {
    running.child.kill("SIGKILL");
    await running.ended;
  });
  running.said = (pattern) => eventually(() => pattern.exec(running.stderr) ?? expect.fail(running.stderr));
  return running;
}

export function services(site) {
  describe("from the command line", () => {
    it("a projector keeps a topic equal to its partitions' view, through a kill, and reports its lag", async () => {
      const name = newName();
      const log = site.address(name);
      const { book } = await newNode(log);
      const [ours, , theirs] = spacesOf(book);
      const space = book.space(ours);
      const fill = (from) =>
        space.append(Array.from({ length: 300 }, (_, at) => message(`m${from + at}`, "Ana", `${at}`)));
      await fill(0);
      await book.space(theirs).say("Bo", "not for this projector");
      const terminal = shell();
      const args = `project --log ${log} --views verbatim,tether --partitions 1 --port 0`;
      const first = service(terminal, args);
      await first.said(/Publishing to/);
      const mirror = await site.outsider.mirror(`${name}.verbatim`);
      onTestFinished(mirror.stop);
      await eventually(() => expect(mirror.rows.size).toBe(300));
      const [, firstUrl] = await first.said(/at (\S+)\/readyz/);
      await eventually(async () =>
        expect(await (await fetch(`${firstUrl}/metrics`)).text()).toContain('{view="verbatim"} 300'),
      );
      await fill(300);
      first.child.kill("SIGKILL");
      await first.ended;
      await space.append([verdict("v1", ["m7"]), invalidation("i1", "m7"), message("m600", "Bo", "last")]);

      const second = service(terminal, args);
      const [, url] = await second.said(/at (\S+)\/readyz/);
      const rows = await space.messages({ limit: 1000 });
      const expected = new Map(
        rows.map((row) => [JSON.stringify([ours, row.id]), { space: ours, id: row.id, seq: row.seq, row }]),
      );
      await eventually(() => expect(mirror.rows).toEqual(expected));
      await eventually(async () => {
        const answer = await fetch(`${url}/readyz`);
        expect([answer.status, (await answer.json()).views]).toMatchObject([200, [{ lag: 0 }, { lag: 0, rows: 2 }]]);
      });
      const metrics = await (await fetch(`${url}/metrics`)).text();
      expect(metrics).toContain('minutebook_partition_lag_offsets{partition="1"} 0');
      // It went on from its cursor.
      expect(Number(/published_rows_total{view="verbatim"} (\d+)/.exec(metrics)[1])).toBeLessThan(602);
      second.child.kill("SIGTERM");
      expect((await second.ended).status).toBe(0);
      const once = `project --log ${log} --views verbatim --once`;
      expect([await terminal.json(once), await terminal.json(`${once} --replay`)]).toMatchObject([
        [{ rows: 0 }],
        [{ rows: 602 }],
      ]);
    });

    it("two Writer services double no record", async () => {
      const log = site.address(newName());
      const { book } = await newNode(log);
      const writers = [shell(), shell()].map((each) =>
        service(each, `project --log ${log} --views none --writer rules`),
      );
      await Promise.all(writers.map(({ said }) => said(/Following the log/)));
      const spaces = Array.from({ length: 12 }, (_, at) => book.space(`team-${at}`));
      await Promise.all(spaces.map((space) => space.say("Ana", "I live in Lisbon.")));
      await eventually(async () => {
        for (const space of spaces) expect((await space.status()).writer.lag).toBe(0);
      });
      for (const { child } of writers) child.kill("SIGTERM");
      for (const { ended } of writers) expect((await ended).status).toBe(0);
      for (const space of spaces) {
        expect((await all(space.events())).map(({ type }) => type).sort()).toEqual(["message", "record", "writer_run"]);
      }
    });

    it("a store is copied, and read with only --log changed", async () => {
      const [terminal, log] = [shell(), site.address(newName())];
      terminal.save("chat.jsonl", [{ speaker: "Ana", text: "Bo is allergic to peanuts." }]);
      await terminal.text("import chat.jsonl");
      expect(await terminal.text(`copy ${log}`)).toBe(
        "Copied 1 commit. The digests of 1 space are equal in both logs.\n",
      );
      expect(await shell().text(`digest --log ${log}`)).toBe(await terminal.text("digest"));
      const health = await shell().json(`health --log ${log} --partitions 2`);
      expect(health).toMatchObject({ ready: true, partitions: [{ partition: 0 }, { partition: 2, lag: 0 }] });
    });
  });
}
