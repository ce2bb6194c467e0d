"""A BERT encoder that takes a bias on its attention, and the loop that fine-tunes a model built on it."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel

HIDDEN = -1e4
LEARNING_LAYERS = 3
T = TypeVar("T")
Report = dict[str, float | str]


class Encoder(nn.Module):
    """
    Only the upper layers learn. The labels hold too few words to improve the table of words, so two models ship one
    table. And what the lower layers make of an input is remembered, which halves the cost of every later epoch.
    """

    def __init__(self, base: str) -> None:
        super().__init__()
        bert = AutoModel.from_pretrained(base, hidden_dropout_prob=0.0).requires_grad_(False)
        self.embeddings, self.layers = bert.embeddings, bert.encoder.layer
        self.width: int = bert.config.hidden_size
        self.heads: int = bert.config.num_attention_heads
        self.layers[-LEARNING_LAYERS:].requires_grad_(True)
        self.dropout = nn.Dropout(0.1)
        for layer in self.layers[-LEARNING_LAYERS:]:
            layer.output.dropout = self.dropout
        self.remembered: dict[tuple[int, ...], Tensor] = {}

    def forward(self, ids: Tensor, positions: Tensor, segments: Tensor, bias: Tensor) -> Tensor:
        def lower() -> Tensor:
            states = self.embeddings(input_ids=ids, position_ids=positions, token_type_ids=segments)
            return self.through(self.layers[:-LEARNING_LAYERS], states, bias)

        if torch.jit.is_tracing():
            return self.through(self.layers[-LEARNING_LAYERS:], lower(), bias)
        keys = [tuple(token for token in row if token) for row in ids.tolist()]
        if not all(key in self.remembered for key in keys):
            self.remembered.update((key, row[: len(key)].half()) for key, row in zip(keys, lower(), strict=True))
        states = nn.utils.rnn.pad_sequence([self.remembered[key] for key in keys], batch_first=True).float()
        return self.through(self.layers[-LEARNING_LAYERS:], self.dropout(states), bias)

    def through(self, layers: nn.ModuleList, states: Tensor, bias: Tensor) -> Tensor:
        for layer in layers:
            own = layer.attention.self
            query, key, value = (
                part(states).reshape(states.shape[0], -1, self.heads, self.width // self.heads).transpose(1, 2)
                for part in (own.query, own.key, own.value)
            )
            mixed = functional.scaled_dot_product_attention(query, key, value, bias).transpose(1, 2).flatten(2)
            states = layer.attention.output(mixed, states)
            states = layer.output(layer.intermediate(states), states)
        return states


def padded(rows: Sequence[Sequence[int]], filler: int = 0) -> Tensor:
    width = max(map(len, rows))
    return torch.tensor([[*row, *[filler] * (width - len(row))] for row in rows])


def fine_tune(
    model: nn.Module,
    batches: Callable[[int], list[T]],
    loss_of: Callable[[T], Tensor],
    validate: Callable[[], Report],
    epochs: int,
    rate: float,
) -> Iterator[Report]:
    """AdamW, with a short warm-up and then a linear decay. New heads learn ten times as fast as the encoder."""
    torch.set_flush_denormal(True)
    # It keeps a kernel for every shape that it meets, and no two batches have the same.
    torch.backends.mkldnn.enabled = False
    learning = [(name, weights) for name, weights in model.named_parameters() if weights.requires_grad]
    groups = [
        {"params": [weights for name, weights in learning if name.startswith("encoder.") == old], "lr": rate * scale}
        for old, scale in ((True, 1), (False, 10))
    ]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.01, fused=True)
    plan = [batches(epoch) for epoch in range(epochs)]
    steps = sum(map(len, plan))
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda at: min((at + 1) / (0.05 * steps), 1 - at / steps))
    for epoch, chosen in enumerate(plan, 1):
        model.train()
        total, start = 0.0, time.process_time()
        for batch in random.sample(chosen, len(chosen)):
            loss = loss_of(batch)
            loss.backward()
            nn.utils.clip_grad_norm_([weights for _, weights in learning], 1.0)
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
            total += loss.item()
        model.eval()
        with torch.no_grad():
            yield {"epoch": epoch, "loss": total / len(chosen), "seconds": time.process_time() - start, **validate()}


def ranking_report(scored: Sequence[tuple[float, bool]], wanted: int) -> Report:
    """Average precision, and the best F1 with its threshold. `wanted` counts the true ones, found or not."""
    right, area, best = 0, 0.0, (0.0, 0.0, 0.0, 1.0)
    for taken, (score, is_right) in enumerate(sorted(scored, reverse=True), 1):
        right += is_right
        area += is_right * right / taken
        best = max(best, (2 * right / (taken + wanted), right / taken, right / max(1, wanted), score))
    return {"ap": area / max(1, wanted), **dict(zip(("f1", "precision", "recall", "at"), best, strict=True))}
