import { inspect } from "node:util";
import { expect, it } from "vitest";
import { openRemoteLog } from "../open.js";
import { parseAddress } from "./address.js";

it("reads hosts, a name, parameters and credentials, and shows only the first two", () => {
  const address = parseAddress("kafka://ana:p%40ss:w/rd@one,two:9093,[::1]:9094/team.log?tls=true&sasl=plain");
  expect(address).toMatchObject({
    credentials: { username: "ana", password: "p@ss:w/rd" },
    hosts: [
      { host: "one", port: 9092 },
      { host: "two", port: 9093 },
      { host: "::1", port: 9094 },
    ],
    name: "team.log",
    shown: "kafka://one,two:9093,[::1]:9094/team.log",
  });
  expect(parseAddress("esdb://db?tls=false")).toMatchObject({ hosts: [{ port: 2113 }], name: "minutebook" });
});

it.each([
  ["http://ana:hunter2@127.0.0.1", /must start with kafka/],
  ["kafka://ana:hunter2", /host:port/],
  ["kafka://ana:hunter2@127.0.0.1:70000/log", /host:port/],
  ["kafka:///log", /host:port/],
  ["kafka://hunter2@127.0.0.1/log", /user:password/],
  ["kafka://ana:hunter2%@127.0.0.1/log", /%25/],
  ["kafka://127.0.0.1/a/hunter2", /name its topic/],
  ["esdb://127.0.0.1/$all", /name its topic or stream/],
  ["kafka://127.0.0.1/log?password=hunter2", /none of tls, ca/],
  ["kafka://127.0.0.1/log?partitions=0", /"partitions" as a whole number/],
  ["kafka://127.0.0.1/log?tls=hunter2", /one of true, false/],
  ["kafka://127.0.0.1/log?sasl=plain", /no user:password/],
  ["kafka://127.0.0.1/log?ca=/missing/hunter2", /"ca" file that cannot be read \(ENOENT\)/],
  ["kafka://127.0.0.1/log?sasl=oauthbearer", /one of "tokenFile" and "tokenModule"/],
  ["kafka://127.0.0.1/log?sasl=plain&tokenFile=hunter2", /needs sasl=oauthbearer/],
  ["kafka://127.0.0.1/log?tokenFile=/missing/hunter2", /"tokenFile" that is missing/],
  ["esdb://ana:hunter2@127.0.0.1?throwOnAppendFailure=false", /"throwOnAppendFailure" as one of true/],
  ["esdb://ana:hunter2@127.0.0.1?password=hunter2", /none of tls/],
  ["esdb://ana:hunter2@127.0.0.1?tlsCAFile=/missing", /"tlsCAFile" file that cannot be read/],
])("refuses %s before it connects, and repeats none of it", async (address, fault) => {
  const error = await openRemoteLog(address, { create: false }).catch((it) => it);
  expect(error).toMatchObject({ code: "invalid", message: expect.stringMatching(fault) });
  expect(inspect(error)).not.toContain("hunter2");
});
