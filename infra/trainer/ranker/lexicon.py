"""For each common word: how much it counts in a question, and which words are like it."""

import json
from pathlib import Path

import torch
from torch import Tensor

#: A word keeps so many others, down to this cosine.
MOST_RELATED = 20
LEAST_LIKENESS = 0.35
#: That a chat lacks a word says less about the word than that it stands in other messages than the evidence.
UNSAID = 0.3


def lexicon_of(work: Path) -> str:
    index = json.loads((work / "words.json").read_text())
    terms: list[str] = index["terms"]
    vectors = torch.frombuffer(bytearray((work / "words.f32").read_bytes()), dtype=torch.float32).view(len(terms), -1)
    vectors = torch.nn.functional.normalize(vectors - vectors.mean(0))
    weights = _weights(vectors, terms, index["uses"])
    lines = []
    for start in range(0, len(terms), 1000):
        nearest = (vectors[start : start + 1000] @ vectors.T).topk(MOST_RELATED + 1)
        for at, (cosines, others) in enumerate(
            zip(nearest.values.tolist(), nearest.indices.tolist(), strict=True), start
        ):
            pairs = zip(cosines[1:], others[1:], strict=True)
            related = [
                f"{terms[other]}{min(9, round(10 * cosine))}" for cosine, other in pairs if cosine >= LEAST_LIKENESS
            ]
            lines.append(" ".join([terms[at], str(max(1, round(10 * weights[at]))), *related]))
    return "".join(f"{line}\n" for line in sorted(lines))


def _weights(vectors: Tensor, terms: list[str], uses: list[dict[str, float]]) -> list[float]:
    """A logistic regression on a word's vector, so that it holds for words that no question used."""
    place: dict[object, int] = {term: at for at, term in enumerate(terms)}
    words = torch.tensor([place[use["term"]] for use in uses])
    found = torch.tensor([float(use["inGold"] > 2 * use["inAll"]) for use in uses])
    worth = torch.tensor([1 if use["inAll"] > 0 else UNSAID for use in uses])
    slope, own, bias = (torch.zeros(size, requires_grad=True) for size in (vectors.shape[1], len(terms), 1))
    optimiser = torch.optim.LBFGS([slope, own, bias], max_iter=60, line_search_fn="strong_wolfe")

    def loss_now() -> Tensor:
        optimiser.zero_grad()
        odds = (vectors @ slope + own + bias)[words]
        loss = torch.nn.functional.binary_cross_entropy_with_logits(odds, found, worth, reduction="sum")
        loss = loss + 1.5 * slope.square().sum() + 0.8 * own.square().sum()
        loss.backward()
        return loss

    optimiser.step(loss_now)
    chances = torch.sigmoid(vectors @ slope + own + bias).detach()
    return (chances / chances.median()).clamp(max=1).tolist()
