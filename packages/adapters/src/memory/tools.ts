import { type Cause, oneLine, showRef, withoutTurnMarks } from "@minutebook/core";
import { z } from "zod";
import type { Party } from "./party.js";
import { frame, recallFor } from "./recalled.js";

/** The space, the audience and the actor are fixed by the application: no argument lets a model choose them. */
export interface MemoryTool<Input extends z.ZodObject = z.ZodObject> {
  description: string;
  /** Every field is required, as strict function calling demands. */
  input: Input;
  run(party: Party, input: z.output<Input>): Promise<string>;
}

const premise = z.object({ name: z.string(), version: z.string() });

function define<Input extends z.ZodObject>(tool: MemoryTool<Input>): MemoryTool<Input> {
  return tool;
}

export const TOOLS = {
  recall_memory: define({
    description: "Search what was said and decided. Each result starts with its id in square brackets.",
    input: z.object({ question: z.string() }),
    run: async (party, { question }) => (await recallFor(party, question)) || frame("Nothing was found."),
  }),

  record_verdict: define({
    description: "Record a conclusion with all that it rests on. It is withdrawn as soon as any of that fails.",
    input: z.object({
      claim: z.string(),
      evidence: z.array(z.string()).describe("Ids of the messages, records and verdicts that it rests on."),
      premises: z.array(premise).describe("Exact versions of outside things that it rests on."),
    }),
    async run({ space, agent, audience, sight }, { claim, evidence, premises }) {
      // What the audience may not see must fail as what does not exist does.
      for (const id of evidence) await space.check(id, { ...sight, allowStale: true });
      const supports = [...evidence.map((id) => ({ id })), ...premises];
      const [receipt] = await space.append([{ type: "verdict", claim, supports, audience, actor: agent }]);
      const { id, status } = await space.check(receipt?.id ?? "", { ...sight, allowStale: true });
      return JSON.stringify({ id, status });
    },
  }),

  check_verdict: define({
    description: "Find out whether a verdict still stands. Call it just before acting, and act only if it is valid.",
    input: z.object({ id: z.string() }),
    async run({ space, sight }, { id }) {
      const { status, causes } = await space.check(id, sight);
      return withoutTurnMarks(JSON.stringify({ id, status, causes: causes.map(showCause) }));
    },
  }),

  invalidate_premise: define({
    description: "Report that one version of an outside thing has failed. Every verdict that rests on it is withdrawn.",
    input: premise.extend({ note: z.string().describe("What went wrong.") }),
    async run({ space, agent, audience }, { name, version, note }) {
      const target = { name, version };
      // The failure is news for everyone, but the model's words about it come from this chat.
      const fields = { target, note, noteAudience: audience, actor: agent };
      const [receipt] = await space.append([{ type: "invalidation", reason: "failed", ...fields }]);
      return JSON.stringify({ id: receipt?.id, invalidated: showRef(target) });
    },
  }),
};

/** Calls of these tools are not conversation: what they do is in the log already, as verdicts and invalidations. */
export function isMemoryTool(name: string): boolean {
  return Object.hasOwn(TOOLS, name);
}

function showCause({ path, reason, note }: Cause): string {
  return oneLine(`${path.map(showRef).join(" rests on ")}: ${reason}${note ? ` (${note})` : ""}`);
}
