"""
GRPO on the state-level reward, after SpeakerMem-R1. The policy is the trade between keeping, replacing and doubting:
one threshold for each, on the frozen models' chances. A rollout writes a conversation into an empty memory, sampling
each decision and going on from its own writes, and is scored on the state that it ends with.
"""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean, pstdev

import torch

from .examples import ENDINGS, Conversation, Statement
from .linker import Linker, earlier_of
from .selector import Selector
from .verifier import Verifier, suspects_of, together

# A wrong replacement hides a true fact and a wrong repeat loses one, while a missed fact can still be recalled.
SUPERVISED = {"keep": 0.6, "consider": 0.1, "suspect": 0.12, "repeat": 0.9, "doubt": 0.3, "replace": 0.5}
LEARNT = ("keep", "doubt", "replace")
ROLLOUTS = 8
TEMPERATURE = 0.5
CLIP = 0.2
KL_WEIGHT = 0.1
PASSES = 2

Thresholds = dict[str, float]
# Which threshold, the logit that it was compared with, and whether the answer was yes.
Choice = tuple[int, float, bool]


@dataclass(frozen=True)
class Episode:
    """For each statement: the chance that it is kept, and (older, repeat, change) for its candidates."""

    statements: list[Statement]
    keep: list[float]
    links: list[list[tuple[int, float, float]]]


@dataclass
class Memory:
    current: set[int] = field(default_factory=set)
    # By (newer, older): 1 for a replacement, and a half for a doubt.
    edges: dict[tuple[int, int], float] = field(default_factory=dict)
    choices: list[Choice] = field(default_factory=list)


@torch.no_grad()
def keep_chances(conversation: Conversation, selector: Selector) -> list[float]:
    """For each of its statements."""
    chances: dict[int, float] = {}
    for passage in conversation["passages"]:
        logits, targets = selector.judge([passage])
        chances.update(zip((each["index"] for each in targets), logits["keep"][:, 0].sigmoid().tolist(), strict=True))
    return [chances.get(each["index"], 0.0) for each in conversation["statements"]]


@torch.no_grad()
def episode_of(conversation: Conversation, selector: Selector, linker: Linker, verifier: Verifier) -> Episode:
    statements, keep = conversation["statements"], keep_chances(conversation, selector)
    likely = torch.tensor(keep) >= SUPERVISED["consider"]
    links: list[list[tuple[int, float, float]]] = [[] for _ in statements]
    if statements:
        judged = linker.link(statements, earlier_of(statements) & likely[:, None] & likely[None, :])
        for at in suspects_of(judged.pairs, judged.logits):
            new, old = judged.pairs[at]
            second_opinion = verifier(torch.tensor([verifier.ids_of(statements, new, old)]))[0]
            _, repeat, *endings = together(judged.logits[at], second_opinion).softmax(0).tolist()
            links[new].append((old, repeat, sum(endings)))
    return Episode(statements, keep, links)


def logit(chance: float) -> float:
    return math.log(max(chance, 1e-6) / max(1 - chance, 1e-6))


def play(episode: Episode, thresholds: Thresholds, sample: bool) -> Memory:
    """The Writer's own decisions, as far as the nearest record that a statement may change."""
    memory = Memory()

    def passes(name: str, chance: float) -> bool:
        noise = TEMPERATURE * logit(random.random()) if sample else 0.0
        memory.choices.append((LEARNT.index(name), logit(chance), logit(chance) + noise >= logit(thresholds[name])))
        return memory.choices[-1][2]

    for new, (keep, links) in enumerate(zip(episode.keep, episode.links, strict=True)):
        if keep < thresholds["consider"]:
            continue
        open_ones = [link for link in links if link[0] in memory.current]
        old, _, change = max(open_ones, key=lambda link: link[2], default=(0, 0.0, 0.0))
        if passes("replace", change):
            memory.current.discard(old)
            memory.edges[new, old] = 1
        elif not passes("keep", keep):
            continue
        elif passes("doubt", change):
            memory.edges[new, old] = 0.5
        elif any(repeat >= thresholds["repeat"] for _, repeat, _ in open_ones):
            continue
        memory.current.add(new)
    return memory


def reward_of(memory: Memory, statements: Sequence[Statement]) -> float:
    """0.8 of SpeakerLevenshtein and 0.2 of the chain score. Records quote, so two are alike only if they are one."""
    links = [(new, link["to"], link["how"]) for new, each in enumerate(statements) for link in each["links"]]
    edges = {(new, old) for new, old, how in links if how in ENDINGS}
    repeats = {new for new, _, how in links if how == "repeat"} - {new for new, _ in edges}
    right = {at for at, each in enumerate(statements) if each["keep"]} - {old for _, old in edges} - repeats
    scores = []
    for owner in {statements[at]["owner"] for at in right | memory.current}:
        wanted, held = ({at for at in state if statements[at]["owner"] == owner} for state in (right, memory.current))
        scores.append(2 * len(wanted & held) / (len(wanted) + len(held)))
    state = 0.8 * fmean(scores) + 0.2 * min(scores) if scores else 1.0
    size = len(edges) + sum(memory.edges.values())
    return 0.8 * state + 0.2 * (2 * sum(memory.edges.get(edge, 0) for edge in edges) / size if size else 1.0)


def mean_reward(episodes: Sequence[Episode], thresholds: Thresholds) -> float:
    return fmean(reward_of(play(each, thresholds, sample=False), each.statements) for each in episodes)


def reinforce(episodes: Sequence[Episode], steps: int) -> Thresholds:
    reference = torch.tensor([logit(SUPERVISED[name]) for name in LEARNT])
    policy = reference.clone().requires_grad_()
    optimiser = torch.optim.Adam([policy], lr=0.01)

    def thresholds() -> Thresholds:
        return {**SUPERVISED, **dict(zip(LEARNT, policy.sigmoid().tolist(), strict=True))}

    for _ in range(steps):
        episode = random.choice(episodes)
        group = [play(episode, thresholds(), sample=True) for _ in range(ROLLOUTS)]
        rewards = [reward_of(each, episode.statements) for each in group]
        mean, deviation = fmean(rewards), pstdev(rewards)
        if deviation < 1e-3:
            continue
        rows = [
            (*choice, max(-3.0, min(3.0, (reward - mean) / deviation)))
            for memory, reward in zip(group, rewards, strict=True)
            for choice in memory.choices
        ]
        which, logits, answers, advantages = torch.tensor(rows).T
        signs = (2 * answers - 1) / TEMPERATURE
        sampled, anchored = (
            torch.nn.functional.logsigmoid(signs * (logits - each[which.long()]))
            for each in (policy.detach(), reference)
        )
        for _ in range(PASSES):
            now = torch.nn.functional.logsigmoid(signs * (logits - policy[which.long()]))
            ratio, gap = (now - sampled).exp(), anchored - now
            surrogate = torch.minimum(ratio * advantages, ratio.clamp(1 - CLIP, 1 + CLIP) * advantages)
            optimiser.zero_grad()
            (KL_WEIGHT * (gap.exp() - gap - 1) - surrogate).mean().backward()
            optimiser.step()
    return thresholds()
