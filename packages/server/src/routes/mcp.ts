import { SPACE_PATH } from "@minutebook/core";
import { z } from "zod";
import { type Call, type Route, route } from "../http/route.js";

const input = z.union([z.looseObject({}), z.array(z.unknown())], { error: "must be a JSON-RPC message" });

/** The SDK is large, so it is loaded by the first request. */
async function handle(call: Call): Promise<unknown> {
  const { spaces, prefixes } = call.granted.grant;
  const own = spaces.length === 1 && prefixes.length === 0 ? spaces[0] : undefined;
  const { name } = call.space ?? call.granted.space(own ?? call.service.settings.space);
  return (await import("../mcp/http.js")).answerMcp(call, name);
}

const exchange = { input, output: z.unknown(), handle };

export const MCP_ROUTES: Route[] = [
  route("mcp.default", "POST /mcp", "reader", {
    summary: "MCP for the key's one space, or else the server's --space. A reader gets only the tools that read",
    ...exchange,
  }),
  route("mcp.space", `POST ${SPACE_PATH}/mcp`, "reader", { summary: "MCP for one space", ...exchange }),
];
