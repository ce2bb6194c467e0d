"""Reads the tables of features that examples.ts wrote."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

#: A model for a search with an embedder, and one for a search without.
MODES = ("meaning", "words")
LONGEST = {"first": 320, "second": 68}


@dataclass
class Rankings:
    """One data set's questions, each with its candidates, padded to one length."""

    name: str
    is_precision: bool
    #: The features, then what holds of the question. Each has its signal, with "+" if it may only raise a score.
    names: dict[str, str]
    inputs: Tensor
    present: Tensor
    hits: Tensor
    #: How many messages are evidence, among the candidates or not.
    gold: Tensor

    def measure(self, score: Callable[[Tensor], Tensor], depth: int = 10) -> float:
        with torch.no_grad():
            scores = score(self.inputs).masked_fill(~self.present, -torch.inf)
        found = self.hits.gather(1, scores.topk(depth).indices).sum(1)
        return float((found / (depth if self.is_precision else self.gold)).mean())


def load_rankings(work: Path, names: list[str], mode: str, step: str) -> list[Rankings]:
    sets = [_load(work / f"{step}-{name}.json", mode, step) for name in names]
    used = torch.stack([each.inputs.abs().amax((0, 1)) for each in sets]).amax(0) > 0
    for each in sets:
        each.inputs = each.inputs[:, :, used]
        each.names = {name: signal for (name, signal), is_used in zip(each.names.items(), used, strict=True) if is_used}
    return sets


def _load(path: Path, mode: str, step: str) -> Rankings:
    index = json.loads(path.read_text())
    values = torch.frombuffer(bytearray(path.with_suffix(".f32").read_bytes()), dtype=torch.float32)
    width, longest = len(index["features"]), LONGEST[step]
    tables = values.split([width * each["length"] for each in index["rankings"]])
    own = [(r, t) for r, t in zip(index["rankings"], tables, strict=True) if r["mode"] == mode]
    names = index["features"] | dict.fromkeys(own[0][0]["question"], "")
    inputs = torch.zeros(len(own), longest, len(names))
    present, hits = torch.zeros(2, len(own), longest, dtype=torch.bool)
    for at, (ranking, table) in enumerate(own):
        rows = list(range(ranking["length"]))
        if step == "first" and len(rows) > longest:
            # A pool is in the order of the transcript, so it is thinned evenly, and keeps its evidence.
            rows = sorted(rows, key=lambda row: (row not in ranking["hits"], row * 0.618 % 1))
        rows = rows[:longest]
        inputs[at, : len(rows), :width] = table.view(width, ranking["length"]).T[rows]
        inputs[at, :, width:] = torch.tensor(list(ranking["question"].values()))
        present[at, : len(rows)] = True
        hits[at, [place for place, row in enumerate(rows) if row in ranking["hits"]]] = True
    gold = torch.tensor([ranking["gold"] for ranking, _ in own])
    return Rankings(index["name"], index["headline"] == "precision", names, inputs, present, hits, gold)
