// One real broker serves every suite here, since starting it is most of the cost.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe } from "vitest";
import { freePorts, KafkaCluster } from "../../infra/broker/cluster.js";
import { available } from "../support/needs.js";
import { compaction } from "./kafka/compaction.js";
import { records } from "./kafka/records.js";
import { security } from "./kafka/security.js";
import { services } from "./kafka/services.js";
import { shards } from "./kafka/shards.js";
import { tokens } from "./kafka/tokens.js";
import { topics } from "./kafka/topics.js";
import { upgrade } from "./kafka/upgrade.js";
import { conformance, faults, nodes } from "./remote.js";
import { jarsFor, outsider } from "./support/kafka.js";
import { startProxy } from "./support/proxy.js";

const jars = await jarsFor("the Kafka suite");
const hasCompiler =
  jars && available("the test of a managed Kafka", !spawnSync("javac", ["-version"]).error, "there is no javac");
const LOGIN = "org.apache.kafka.common.security";

function makeCertificate(folder) {
  const store = ["-keystore", join(folder, "store.p12"), "-storepass", "storepass", "-alias", "broker"];
  const keytool = (...args) =>
    execFileSync("keytool", ["-J-XX:TieredStopAtLevel=1", ...args, ...store], { stdio: "pipe" });
  keytool("-genkeypair", "-keyalg", "EC", "-dname", "CN=broker", "-ext", "san=ip:127.0.0.1");
  keytool("-exportcert", "-rfc", "-file", join(folder, "ca.pem"));
  return { store: store[1], ca: join(folder, "ca.pem") };
}

describe.runIf(jars)("a real Kafka broker", () => {
  const folder = mkdtempSync(join(tmpdir(), "minutebook-"));
  const address = (hosts, name, parameters = "") => `kafka://${hosts}/${name}?partitions=3&${parameters}`;
  const site = {
    address: (name, parameters) => address(site.cluster.hosts, name, parameters),
    proxied: (name, parameters) => address(`127.0.0.1:${site.proxy.port}`, name, parameters),
    hasPolicy: hasCompiler,
    dropReply: (cuts) => site.proxy.dropReply(cuts),
    /** Where the broker keeps a partition. */
    folderOf: (name, partition) => join(site.cluster.members[0].folder, "data", `${name}-${partition}`),
  };

  beforeAll(async () => {
    const [behindProxy, secure, bearer] = await freePorts(3);
    const { store, ca } = makeCertificate(folder);
    Object.assign(site, { ca, secure, bearer, proxy: await startProxy(behindProxy) });
    const policy = join(import.meta.dirname, "support/ManagedPolicy.java");
    if (hasCompiler)
      execFileSync("javac", ["-J-XX:TieredStopAtLevel=1", "-proc:none", "-cp", join(jars, "*"), "-d", folder, policy]);
    site.cluster = await KafkaCluster.start({
      jars,
      classes: folder,
      listeners: [
        { name: "PROXIED", protocol: "PLAINTEXT", port: behindProxy, advertisedPort: site.proxy.port },
        { name: "SECURE", protocol: "SASL_SSL", port: secure },
        { name: "BEARER", protocol: "SASL_PLAINTEXT", port: bearer },
      ],
      format: ["--add-scram", "SCRAM-SHA-512=[name=bo,password=hunter3]"],
      settings: {
        "ssl.keystore.location": store,
        "ssl.keystore.password": "storepass",
        "listener.name.secure.sasl.enabled.mechanisms": "PLAIN,SCRAM-SHA-512",
        "listener.name.secure.plain.sasl.jaas.config": `${LOGIN}.plain.PlainLoginModule required user_ana="hun@ter/2";`,
        "listener.name.secure.scram-sha-512.sasl.jaas.config": `${LOGIN}.scram.ScramLoginModule required;`,
        "listener.name.bearer.sasl.enabled.mechanisms": "OAUTHBEARER",
        "listener.name.bearer.oauthbearer.sasl.jaas.config": `${LOGIN}.oauthbearer.OAuthBearerLoginModule required unsecuredLoginStringClaim_sub="broker";`,
        "listener.name.bearer.oauthbearer.connections.max.reauth.ms": 4000,
        ...(hasCompiler && { "create.topic.policy.class.name": "ManagedPolicy" }),
        "log.cleaner.backoff.ms": 200,
        "log.segment.delete.delay.ms": 100,
      },
    });
    site.outsider = outsider(site.cluster.hosts);
  }, 240_000);

  afterAll(async () => {
    site.proxy?.close();
    await site.cluster?.stop("SIGKILL");
    rmSync(folder, { recursive: true, force: true });
  });

  for (const suite of [
    conformance,
    nodes,
    faults,
    topics,
    records,
    security,
    tokens,
    shards,
    compaction,
    services,
    upgrade,
  ])
    suite(site);
});
