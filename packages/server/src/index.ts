import type { Seat } from "./mcp/seat.js";

export { seatOf } from "./mcp/seat.js";
export type { ServeOptions } from "./options.js";
export { openApiDocument, ROUTES } from "./routes/index.js";
export { newLogger, type Server, serve } from "./serve.js";
export { readWebhooks } from "./webhooks/config.js";

/** Serves MCP on standard input and output, until the input ends or the signal aborts. */
export async function serveMcp(seat: Seat, signal: AbortSignal): Promise<void> {
  const { serveOverStdio } = await import("./mcp/stdio.js");
  return serveOverStdio(seat, signal);
}
