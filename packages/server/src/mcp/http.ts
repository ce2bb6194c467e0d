import { EVERYONE, type Grant } from "@minutebook/core";
import { createMcpHandler } from "@modelcontextprotocol/server";
import type { Call } from "../http/route.js";
import { agentAccess } from "./access.js";
import { mcpServerOf } from "./tools.js";

const REMEDY =
  'Connect with a key made with --participant NAME, or send the header "Minutebook-View: all" to show everything';

/** One exchange of Streamable HTTP. No session is kept, so any node can answer the next, and each shows its key anew. */
export async function answerMcp(
  { granted, service, request, reply, input, signal }: Call,
  name: string,
): Promise<Response> {
  const view = request.headers["minutebook-view"];
  const grant: Grant = view === "public" ? { ...granted.grant, audience: EVERYONE } : granted.grant;
  const access = agentAccess(service.book, name, grant, view === "all", REMEDY);
  const handler = createMcpHandler(() => mcpServerOf(access));
  const headers = new Headers();
  for (const [header, value] of Object.entries(request.headers)) {
    if (typeof value === "string" && header !== "authorization") headers.set(header, value);
  }
  const close = (): void => void handler.close();
  // A call under way is drained like any request. Only a subscription would stay open.
  if ((input as { method?: unknown }).method === "subscriptions/listen") signal().addEventListener("abort", close);
  else reply.raw.once("close", close);
  return handler.fetch(new Request("http://localhost/mcp", { method: "POST", headers }), { parsedBody: input });
}
