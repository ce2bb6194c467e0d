// The broker takes unsigned tokens on this port, and ends each login after four seconds.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { Connection } from "../../../packages/log/src/kafka/connection.js";
import { readAll, sampleCommit } from "../../support/log-conformance.js";
import { scratch } from "../../support/needs.js";
import { eventually, newHandle, newName, newNode } from "../support/nodes.js";

const tokenOf = (sub, exp) =>
  `${[{ alg: "none" }, { sub, exp }].map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".")}.`;
const inAnHour = () => Math.floor(Date.now() / 1000) + 3600;

function saved(name, text) {
  const path = join(scratch(), name);
  writeFileSync(path, text);
  return path;
}

export function tokens(site) {
  const address = (parameters) => `kafka://127.0.0.1:${site.bearer}/${newName()}?partitions=1&${parameters}`;

  describe("with OAUTHBEARER", () => {
    it("reads the token's file at each login, and names a refusal without the token", async () => {
      const expired = tokenOf("ana", 1000);
      const file = saved("token", `${expired}\n`);
      const log = address(`sasl=oauthbearer&tokenFile=${file}`);
      const error = await newNode(log).catch((it) => it);
      expect(error).toMatchObject({ code: "forbidden", message: expect.stringContaining("refused the token") });
      expect(inspect(error, { depth: 9 })).not.toContain(expired);

      const renew = () => writeFileSync(file, `${tokenOf("ana", inAnHour())}\r\n`);
      renew();
      const { space } = await newNode(log);
      await space.say("Ana", "hello");
      writeFileSync(file, expired);
      await eventually(() => expect(space.say("Ana", "hello")).rejects.toThrow(/refused the token/));
      renew();
      await eventually(() => space.say("Ana", "back again", { id: "back" }));
      expect(await space.get("back")).toMatchObject({ text: "back again" });
    });

    it("outlives its logins under load, each under a new name, and no connection breaks", async () => {
      const source = `const tokenOf = ${tokenOf}; let count = 0;
        export default async () => ({ value: tokenOf("session" + count++, ${inAnHour()}), extensions: { pool: "a" } });`;
      const log = await newHandle(address(`tokenModule=${saved("token.mjs", source)}`));
      const destroy = vi.spyOn(Connection.prototype, "destroy");
      onTestFinished(() => destroy.mockRestore());
      const commits = [];
      for (const untilMs = Date.now() + 4500; Date.now() < untilMs || destroy.mock.calls.length === 0; ) {
        commits.push(sampleCommit("a", `note ${commits.length}`));
        await Promise.all([log.append("a", commits.at(-1)), log.end(0), log.read(0, 0), log.read(0, 0)]);
      }
      expect((await readAll(log, "a")).map(({ commit }) => commit)).toEqual(commits);
      expect(new Set(destroy.mock.calls.map(([{ message }]) => message))).toEqual(
        new Set(["the connection was retired"]),
      );
    });
  });
}
