/*
 * The environment for a trainer in another language: one JSON request, one JSON answer.
 *
 *   conversations ─► their names        examples ─► prompts with the teacher's replies
 *   start ─► a prompt for each rollout ─► step ─► the next prompts ─► … ─► step ─► rewards and advantages
 *
 * Prompts are those of the `llm` Writer, and replies are read as it reads them.
 */
import { MinutebookError, quote, validate } from "@minutebook/core";
import type { ChatMessage } from "@minutebook/engine";
import { formatLlmReply, llmRequest, parseLlmReply, type WriterWindow } from "@minutebook/writer";
import { z } from "zod";
import { type Trajectory, upTo } from "../corpus/trajectory.js";
import { groupAdvantages, rewardsOf } from "../reward/reward.js";
import { type Episode, episodeOf, play } from "./episode.js";
import { teacherOf } from "./teacher.js";

const MOST_ROLLOUTS = 64;

/** `windows` ends the conversation early. */
const choice = { conversation: z.string(), windows: z.int().min(1).nullish() };

const requestSchema = z.discriminatedUnion("op", [
  z.strictObject({ op: z.literal("conversations") }),
  z.strictObject({ op: z.literal("examples"), ...choice }),
  z.strictObject({ op: z.literal("start"), ...choice, rollouts: z.int().min(1).max(MOST_ROLLOUTS) }),
  z.strictObject({ op: z.literal("step"), replies: z.array(z.string()) }),
]);

type Answer =
  | { conversations: string[] }
  | { examples: { prompt: ChatMessage[]; reply: string }[] }
  | { prompts: ChatMessage[][] }
  | { rewards: number[][]; advantages: number[][]; parsed: boolean[][] };

export class Bridge {
  /** The rollouts under way, and the window that each was last shown. */
  #group: { trajectory: Trajectory; episodes: Episode[]; shown: WriterWindow[] } | undefined;

  constructor(
    private readonly corpus: readonly Trajectory[],
    /** Messages a step. */
    private readonly window: number,
  ) {}

  async answer(input: unknown): Promise<Answer> {
    const request = validate(requestSchema, input, "The request");
    if (request.op === "conversations") return { conversations: this.corpus.map(({ name }) => name) };
    if (request.op === "step") return this.#step(request.replies);
    const whole = this.corpus.find(({ name }) => name === request.conversation);
    if (!whole) throw new MinutebookError("not_found", `There is no conversation ${quote(request.conversation)}.`);
    const trajectory = request.windows ? upTo(whole, request.windows * this.window) : whole;
    if (request.op === "examples") return this.#examples(trajectory);
    await this.close();
    const episodes = Array.from({ length: request.rollouts }, () => episodeOf(trajectory, this.window));
    this.#group = { trajectory, episodes, shown: [] };
    return this.#step([]);
  }

  /** Removes the stores of the rollouts under way. */
  async close(): Promise<void> {
    const episodes = this.#group?.episodes ?? [];
    this.#group = undefined;
    for (const episode of episodes) await episode.return(undefined);
  }

  async #examples(trajectory: Trajectory): Promise<Answer> {
    const teacher = teacherOf(trajectory);
    const examples: { prompt: ChatMessage[]; reply: string }[] = [];
    await play({ ...trajectory, questions: [] }, this.window, (shown) => {
      const actions = teacher(shown);
      examples.push({ prompt: llmRequest(shown).messages, reply: formatLlmReply(actions, shown) });
      return actions;
    });
    return { examples };
  }

  async #step(replies: readonly string[]): Promise<Answer> {
    const group = this.#group;
    if (!group) throw new MinutebookError("invalid", 'No rollout is under way. Send "start" first.');
    const { trajectory, episodes, shown } = group;
    if (replies.length !== shown.length)
      throw new MinutebookError("invalid", `Give ${shown.length} replies, one for each rollout.`);
    const actions = shown.map((window, at) => parseLlmReply(replies[at] ?? "", window));
    const turns = await Promise.all(episodes.map((episode, at) => episode.next(actions[at])));
    group.shown = turns.flatMap((turn) => (turn.done ? [] : turn.value));
    if (group.shown.length > 0) return { prompts: group.shown.map((window) => llmRequest(window).messages) };

    this.#group = undefined;
    const outcomes = turns.flatMap((turn) => (turn.done && turn.value) || []);
    const rewards = await rewardsOf(trajectory, this.window, outcomes);
    const parsed = outcomes.map(({ steps }) => steps.map(({ reply }) => reply !== undefined));
    return { rewards, advantages: groupAdvantages(rewards), parsed };
  }
}
