"""The model that decides, for each sentence of a passage: keep or not, kind, owner, subject, and the context needed."""

import random
from collections.abc import Iterator, Sequence
from typing import cast

import torch
from torch import Tensor, nn
from torch.nn import functional

from .encoder import HIDDEN, Encoder, Report, fine_tune, padded, ranking_report
from .examples import Conversation, Passage, Target

CLASSES = {"keep": 1, "kind": 6, "need": 6, "owner": 3}
POINTERS = ("name", "subjectStart", "subjectEnd")
OUTPUTS = (*CLASSES, *POINTERS)
LOSS_WEIGHTS = {"kind": 0.3, "need": 0.3, "owner": 0.3, "name": 0.1, "subjectStart": 0.1, "subjectEnd": 0.1}
TURNS_BACK = 3
POINTER_WIDTH = 64
PASSAGES_A_STEP = 3
# A joke that is stored as fact does more harm than a greeting, and looks more like one worth keeping.
TRAP_WEIGHT = 4.0
UNKNOWN = -100


class Selector(nn.Module):
    def __init__(self, base: str) -> None:
        super().__init__()
        self.encoder = Encoder(base)
        width = self.encoder.width
        self.summary = nn.Sequential(nn.Dropout(0.1), nn.Linear(4 * width, width), nn.GELU())
        self.classes = nn.Linear(width, sum(CLASSES.values()))
        self.salience = nn.Linear(width, 1)
        self.queries = nn.Linear(width, len(POINTERS) * POINTER_WIDTH)
        self.keys = nn.Linear(width, len(POINTERS) * POINTER_WIDTH)
        # How much each pointer favours the sentence itself, its turn's heading, its turn, and the turn before.
        self.nearness = nn.Parameter(torch.tensor([[3.0, 3.0, 1.0, 0.0]] * len(POINTERS)))

    def forward(self, ids: Tensor, positions: Tensor, turns: Tensor, sentences: Tensor) -> tuple[Tensor, ...]:
        """Logits by passage and sentence, in the order of OUTPUTS. Padding has the turn -9."""
        back = turns[:, :, None] - turns[:, None, :]
        is_other = (sentences[:, :, None] != sentences[:, None, :]) & (sentences[:, None, :] >= 0)
        distance = torch.where(back == 0, 0.4 * is_other.float(), 0.5 + 0.5 * back.float())
        unseen = HIDDEN * ((back < 0) | (back > TURNS_BACK)).float()
        # The encoder learnt on single sentences. Most heads stay near their own, and a few look further.
        slopes = torch.linspace(5, 0.3, self.encoder.heads)[:, None, None]
        states = self.encoder(ids, positions, torch.zeros_like(ids), unseen[:, None] - slopes * distance[:, None])

        numbers = torch.arange(sentences.max() + 1)[None, :, None]
        own = (sentences[:, None, :] == numbers).float()
        behind = (own * turns[:, None, :]).amax(2, keepdim=True) - turns[:, None, :]
        heading = ((behind == 0) & (sentences[:, None, :] < 0)).float()
        previous = ((sentences[:, None, :] == numbers - 1) & (numbers > 0)).float()
        salient = (self.salience(states).transpose(1, 2) + HIDDEN * (1 - own)).softmax(2)
        pools = [each / each.sum(2, keepdim=True).clamp(min=1) for each in (own, heading, previous)]
        summary = self.summary(torch.cat([each @ states for each in (salient, *pools)], 2))

        regions = torch.stack([own, heading, (behind == 0).float(), (behind == 1).float()], 3)
        out_of_sight = HIDDEN * ((behind < 0) | (behind > TURNS_BACK)).float()
        queries, keys = self.queries(summary).split(POINTER_WIDTH, 2), self.keys(states).split(POINTER_WIDTH, 2)
        pointers = [
            query @ key.transpose(1, 2) / POINTER_WIDTH**0.5 + (regions * self.nearness[at]).sum(3) + out_of_sight
            for at, (query, key) in enumerate(zip(queries, keys, strict=True))
        ]
        return (*self.classes(summary).split(list(CLASSES.values()), 2), *pointers)

    def judge(self, passages: Sequence[Passage]) -> tuple[dict[str, Tensor], list[Target]]:
        """The logits of the sentences that have targets."""
        outputs = self(
            padded([each["ids"] for each in passages]),
            padded([each["positions"] for each in passages]),
            padded([each["turns"] for each in passages], -9),
            padded([each["sentences"] for each in passages], -1),
        )
        rows = [row for row, each in enumerate(passages) for _ in each["targets"]]
        targets = [target for each in passages for target in each["targets"]]
        columns = [target["sentence"] for target in targets]
        return {name: logits[rows, columns] for name, logits in zip(OUTPUTS, outputs, strict=True)}, targets


def answers(targets: Sequence[Target], head: str) -> Tensor:
    return torch.tensor([cast(int, target.get(head, UNKNOWN)) for target in targets])


def train(
    model: Selector, taught: list[Conversation], held: list[Conversation], epochs: int, rate: float
) -> Iterator[Report]:
    def batches(epoch: int) -> list[list[Passage]]:
        views = (each["otherPassages" if (at + epoch) % 2 else "passages"] for at, each in enumerate(taught))
        passages = [passage for view in views for passage in view]
        mixed = sorted(passages, key=lambda each: len(each["ids"]) + 16 * random.random())
        return [mixed[at : at + PASSAGES_A_STEP] for at in range(0, len(mixed), PASSAGES_A_STEP)]

    def loss_of(batch: list[Passage]) -> Tensor:
        logits, targets = model.judge(batch)
        weights = torch.tensor([TRAP_WEIGHT if target["isTrap"] else 1.0 for target in targets])
        keep = answers(targets, "keep").float()
        loss = functional.binary_cross_entropy_with_logits(logits["keep"][:, 0], keep, weights, reduction="sum")
        for head, weight in LOSS_WEIGHTS.items():
            loss = loss + weight * functional.cross_entropy(logits[head], answers(targets, head), reduction="sum")
        return loss / len(targets)

    unseen = [passage for each in held for passage in each["passages"]]
    return fine_tune(model, batches, loss_of, lambda: validate(model, unseen), epochs, rate)


def validate(model: Selector, passages: Sequence[Passage]) -> Report:
    scored: list[tuple[float, bool]] = []
    hits: dict[str, list[bool]] = {head: [] for head in ("traps", *LOSS_WEIGHTS)}
    for passage in passages:
        logits, targets = model.judge([passage])
        for chance, target in zip(logits["keep"][:, 0].sigmoid().tolist(), targets, strict=True):
            scored.append((chance, target["keep"]))
            hits["traps"] += [chance > 0.5] * target["isTrap"]
        for head in LOSS_WEIGHTS:
            right = answers(targets, head)
            hits[head] += (logits[head].argmax(1) == right)[right != UNKNOWN].tolist()
    shares = {head: sum(each) / len(each) for head, each in hits.items() if each}
    return {**ranking_report(scored, sum(keep for _, keep in scored)), **shares}
