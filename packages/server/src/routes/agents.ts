import { CONVERSATION_OPERATIONS, conversationMethods } from "@minutebook/adapters/conversation";
import { SPACE_PATH } from "@minutebook/core";
import { z } from "zod";
import { type Call, type Route, routesOf } from "../http/route.js";

const message = z.union([z.looseObject({}), z.array(z.unknown())], { error: "must be a JSON-RPC message" });

const methodsFor = ({ space }: Call) => conversationMethods(space);

async function answer(call: Call, space: string): Promise<unknown> {
  const { answerMcp } = await import("../mcp/http.js");
  return answerMcp(call, space);
}

export const AGENT_ROUTES: Route[] = [
  ...routesOf(CONVERSATION_OPERATIONS, {}, { prefix: "conversation.", path: SPACE_PATH, methodsFor }),
  {
    name: "mcp.default",
    method: "POST",
    path: "/mcp",
    role: "reader",
    summary: "MCP for the key's one space, or else the server's --space. A reader gets only the tools that read",
    input: message,
    output: z.unknown(),
    handle(call) {
      const { spaces, prefixes } = call.guest.grant;
      const own = spaces.length === 1 && prefixes.length === 0 ? spaces[0] : undefined;
      return answer(call, call.guest.space(own ?? call.service.settings.space).name);
    },
  },
  {
    name: "mcp.space",
    method: "POST",
    path: `${SPACE_PATH}/mcp`,
    role: "reader",
    summary: "MCP for one space",
    input: message,
    output: z.unknown(),
    handle: (call) => answer(call, call.space.name),
  },
];
