import { type ChildProcess, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { closeSync, existsSync, mkdirSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { HOST, JVM_FLAGS, type Listener, type Member, type Settings, serverSettings } from "./settings.js";

const START_MS = 180_000;
const STOP_MS = 20_000;

export interface ClusterOptions {
  /** From `kafkaJars`. */
  jars: string;
  /** A folder of more classes, such as a policy for new topics. */
  classes?: string;
  brokers?: number;
  /** The first broker's port; the others follow it. Free ones if absent. */
  port?: number;
  /** Where the topics are kept. If absent, a temporary folder that is removed on stopping. */
  folder?: string;
  /** For a single broker. */
  listeners?: Listener[];
  settings?: Settings;
  /** More arguments for Kafka's storage tool, such as `--add-scram`. */
  format?: string[];
}

/** Apache Kafka in KRaft mode on the loopback address: one Java process for each broker. */
export class KafkaCluster {
  readonly members: readonly Member[];
  readonly #options: ClusterOptions;
  readonly #folder: string;
  readonly #children = new Map<Member, ChildProcess>();
  readonly #killAll = (): void => {
    for (const child of this.#children.values()) child.kill("SIGKILL");
  };

  static async start(options: ClusterOptions): Promise<KafkaCluster> {
    const { brokers = 1, port } = options;
    const ports = await freePorts(brokers * 2);
    const folder = options.folder ?? mkdtempSync(join(tmpdir(), "minutebook-kafka-"));
    const members = Array.from({ length: brokers }, (_, at) => ({
      id: at + 1,
      folder: join(folder, `broker-${at + 1}`),
      port: port === undefined ? (ports[at] as number) : port + at,
      controllerPort: ports[brokers + at] as number,
    }));
    const cluster = new KafkaCluster(options, folder, members);
    try {
      const id = clusterId(folder);
      await Promise.all(members.map((member) => cluster.#format(member, id).then(() => cluster.#run(member))));
      return cluster;
    } catch (error) {
      await cluster.stop("SIGKILL");
      throw error;
    }
  }

  private constructor(options: ClusterOptions, folder: string, members: Member[]) {
    this.#options = options;
    this.#folder = folder;
    this.members = members;
    process.on("exit", this.#killAll);
  }

  /** `host:port` of every broker, joined by commas. */
  get hosts(): string {
    return this.members.map(({ port }) => `${HOST}:${port}`).join();
  }

  /** Ends one broker as a crash would. */
  async kill(id: number): Promise<void> {
    for (const [member, child] of this.#children) if (member.id === id) await end(child, "SIGKILL");
  }

  /** Resolves when a broker has ended, whatever the reason. */
  async anyEnded(): Promise<void> {
    await Promise.race([...this.#children.values()].map((child) => once(child, "exit")));
  }

  async stop(signal: "SIGTERM" | "SIGKILL" = "SIGTERM"): Promise<void> {
    await Promise.all([...this.#children.values()].map((child) => end(child, signal)));
    process.off("exit", this.#killAll);
    if (this.#options.folder === undefined) rmSync(this.#folder, { recursive: true, force: true });
  }

  async #format(member: Member, id: string): Promise<void> {
    const { listeners = [], settings, format = [] } = this.#options;
    const lines = Object.entries({ ...serverSettings(member, this.members, listeners), ...settings });
    const file = join(member.folder, "server.properties");
    mkdirSync(member.folder, { recursive: true });
    writeFileSync(file, lines.map(([key, value]) => `${key}=${value}\n`).join(""));
    if (existsSync(join(member.folder, "data/meta.properties"))) return;
    const child = this.#java(member, ["kafka.tools.StorageTool", "format", "-t", id, "-c", file, ...format]);
    if ((await once(child, "exit"))[0] !== 0) throw failure(member, "could not be formatted");
  }

  async #run(member: Member): Promise<void> {
    const announce = "-Dorg.slf4j.simpleLogger.log.kafka.server.KafkaRaftServer=info";
    const child = this.#java(member, [announce, "kafka.Kafka", join(member.folder, "server.properties")]);
    for (const deadline = Date.now() + START_MS; !outputOf(member).includes("Kafka Server started"); await sleep(100)) {
      if (hasEnded(child) || Date.now() > deadline) throw failure(member, "did not start");
    }
  }

  #java(member: Member, args: string[]): ChildProcess {
    const output = openSync(join(member.folder, "output.log"), "w");
    const classPath = [join(this.#options.jars, "*"), this.#options.classes ?? []].flat().join(delimiter);
    const child = spawn("java", [...JVM_FLAGS, "-cp", classPath, ...args], { stdio: ["ignore", output, output] });
    closeSync(output);
    this.#children.set(member, child);
    return child;
  }
}

/** All are held at once, so that they differ. */
export async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, HOST));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

function clusterId(folder: string): string {
  const file = join(folder, "cluster-id");
  mkdirSync(folder, { recursive: true });
  // The leading zero byte keeps it from starting with a dash, which would read as a flag.
  if (!existsSync(file)) writeFileSync(file, Buffer.concat([Buffer.of(0), randomBytes(15)]).toString("base64url"));
  return readFileSync(file, "utf8");
}

function hasEnded(child: ChildProcess): boolean {
  return child.exitCode !== null || child.signalCode !== null;
}

async function end(child: ChildProcess, signal: NodeJS.Signals): Promise<void> {
  if (hasEnded(child)) return;
  const ended = once(child, "exit");
  const force = setTimeout(() => child.kill("SIGKILL"), STOP_MS);
  child.kill(signal);
  await ended;
  clearTimeout(force);
}

function outputOf({ folder }: Member): string {
  return readFileSync(join(folder, "output.log"), "utf8");
}

function failure(member: Member, what: string): Error {
  const lines = outputOf(member).split("\n");
  const said = lines.filter((line) => /\S/.test(line) && !/^\s+(at|\.\.\.) /.test(line)).slice(-6);
  return new Error(`Broker ${member.id} ${what}. It said:\n${said.join("\n")}`);
}
