import { AGENT_TOOLS, type Agent, type Tool, withoutTurnMarks } from "@minutebook/core";
import { z } from "zod";
import type { Party } from "./party.js";
import { frame, recallFor } from "./recalled.js";

/** One of core's tools, in its strict form and for one party. */
export interface MemoryTool<Input extends z.ZodObject = z.ZodObject> {
  description: string;
  input: Input;
  run(party: Party, input: z.output<Input>): Promise<string>;
}

function strictForm<Input extends z.ZodObject, Result, Strict extends z.ZodObject>(
  tool: Tool<Input, Result, Strict>,
): MemoryTool<Strict> {
  const { input, toInput, toOutput } = tool.strict as NonNullable<typeof tool.strict>;
  return {
    description: tool.description,
    input,
    async run({ space, agent, audience, readFor }, given) {
      const full = toInput(given);
      // These tools call nothing that a `MemorySpace` lacks.
      const result = await tool.run(
        { space: space as Agent["space"], name: agent, listeners: audience, readFor },
        full,
      );
      return withoutTurnMarks(JSON.stringify(toOutput(result, full)));
    },
  };
}

/** It answers in the frame by which an adapter knows recalled text when it comes back. */
const recall: MemoryTool<z.ZodObject<{ question: z.ZodString }>> = {
  description: AGENT_TOOLS.recall.description,
  input: z.object({ question: z.string() }),
  run: async (party, { question }) => (await recallFor(party, question)) || frame("Nothing was found."),
};

export const TOOLS = {
  recall_memory: recall,
  record_verdict: strictForm(AGENT_TOOLS.record_verdict),
  check_verdict: strictForm(AGENT_TOOLS.check_verdict),
  invalidate_premise: strictForm(AGENT_TOOLS.invalidate),
};

/** Calls of these tools are not conversation: what they do is in the log already, as verdicts and invalidations. */
export function isMemoryTool(name: string): boolean {
  return Object.hasOwn(TOOLS, name);
}
