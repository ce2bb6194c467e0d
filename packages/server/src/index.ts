import type { AgentAccess } from "./mcp/access.js";

export { agentAccess } from "./mcp/access.js";
export type { ServeOptions } from "./options.js";
export { openApiDocument, ROUTES } from "./routes/index.js";
export { newLogger, type Server, serve } from "./serve.js";
export { readWebhooks } from "./webhooks/config.js";

/** Serves MCP on standard input and output, until the input ends or the signal aborts. */
export async function serveMcp(access: AgentAccess, signal: AbortSignal): Promise<void> {
  const { serveOverStdio } = await import("./mcp/stdio.js");
  return serveOverStdio(access, signal);
}
