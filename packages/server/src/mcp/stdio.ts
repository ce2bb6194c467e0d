import { PassThrough } from "node:stream";
import { finished } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import type { JSONRPCMessage } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import type { AgentAccess } from "./access.js";
import { mcpServerOf } from "./tools.js";

const DRAIN = { stepMs: 20, steps: 1000 };

/** Knows which requests are still to be answered. */
class CountingTransport extends StdioServerTransport {
  readonly unanswered = new Set<unknown>();

  override start(): Promise<void> {
    const deliver = this.onmessage;
    this.onmessage = (message) => {
      if ("method" in message && message.method === "notifications/cancelled")
        this.unanswered.delete(message.params?.requestId);
      else if ("id" in message && "method" in message && message.method !== "subscriptions/listen")
        this.unanswered.add(message.id);
      deliver?.(message);
    };
    return super.start();
  }

  override async send(message: JSONRPCMessage): Promise<void> {
    await super.send(message);
    if (!("method" in message)) this.unanswered.delete(message.id);
  }
}

export async function serveOverStdio(access: AgentAccess, signal: AbortSignal): Promise<void> {
  // The SDK drops the calls under way when its input ends, so the end is kept from it until they are answered.
  const input = new PassThrough();
  const transport = new CountingTransport(input);
  const connection = serveStdio(() => mcpServerOf(access), { transport });
  process.stdin.pipe(input, { end: false });
  await finished(process.stdin, { signal, writable: false }).catch(() => undefined);
  process.stdin.destroy();
  for (let step = 0; step === 0 || (transport.unanswered.size > 0 && step < DRAIN.steps); step++)
    await sleep(DRAIN.stepMs);
  await connection.close();
}
