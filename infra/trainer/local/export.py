"""Writes the folder that `--writer-weights` takes: four ONNX graphs, their tokenizers, and the thresholds."""

import json
import shutil
from pathlib import Path

import torch
from torch import Tensor, nn

from .examples import RELATIONS
from .linker import FEATURES, STATE_WIDTH, Linker
from .quantize import share_weights, to_eight_bits, to_four_bits
from .reinforce import Thresholds
from .selector import OUTPUTS, Selector
from .verifier import Verifier, together

TOKENIZER = Path(__file__).resolve().parents[3] / "models" / "writer" / "tokenizer.json"


class Graph(nn.Module):
    def __init__(self, model: nn.Module) -> None:
        super().__init__()
        self.model = model


class Selecting(Graph):
    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        keep, *others = self.model(*(each.long() for each in inputs))
        return keep.sigmoid(), *(each.softmax(2) for each in others)


class Reading(Graph):
    def forward(self, ids: Tensor, segments: Tensor) -> tuple[Tensor, ...]:
        return tuple(self.model(ids.long(), segments.long()))


class Judging(Graph):
    """One new record against several."""

    def forward(self, new: Tensor, new_ids: Tensor, old: Tensor, old_ids: Tensor, features: Tensor) -> Tensor:
        count = old.shape[0]
        return self.model(new.expand(count, -1, -1), new_ids.expand(count, -1), old, old_ids, features).softmax(1)


class Verifying(Graph):
    def forward(self, ids: Tensor, first_opinion: Tensor) -> Tensor:
        return together(first_opinion.clamp(min=1e-9).log(), self.model(ids.long())).softmax(1)


def export(selector: Selector, linker: Linker, verifier: Verifier, thresholds: Thresholds, out: Path) -> None:
    def ones(*shape: int) -> Tensor:
        return torch.ones(shape, dtype=torch.int32)

    def write(file: str, graph: Graph, inputs: dict[str, Tensor], outputs: list[str]) -> Path:
        axes = {name: {0: f"{name}0", 1: f"{name}1"} for name in (*inputs, *outputs)}
        names = {"input_names": list(inputs), "output_names": outputs, "dynamic_axes": axes}
        torch.onnx.export(graph.eval(), tuple(inputs.values()), out / file, opset_version=17, dynamo=False, **names)
        return out / file

    passage = {name: ones(1, 9) for name in ("ids", "positions", "turns", "sentences")}
    to_eight_bits(write("selector.onnx", Selecting(selector), passage, list(OUTPUTS)))
    to_eight_bits(
        write("reader.onnx", Reading(linker), {"ids": ones(1, 9), "segments": ones(1, 9)}, ["states", "vector"])
    )
    share_weights(out / "selector.onnx", out / "reader.onnx")
    pair = {
        "new": torch.ones(1, 9, STATE_WIDTH),
        "newIds": ones(1, 9),
        "old": torch.ones(2, 7, STATE_WIDTH),
        "oldIds": ones(2, 7),
        "features": torch.ones(2, FEATURES + 1),
    }
    write("judge.onnx", Judging(linker.judge), pair, ["relations"])
    suspect = {"ids": ones(1, 9), "firstOpinion": torch.ones(1, len(RELATIONS))}
    to_four_bits(write("verifier.onnx", Verifying(verifier), suspect, ["relations"]))
    (out / "verifier-tokenizer.json").write_text(verifier.tokenizer_json, encoding="utf-8")
    shutil.copyfile(TOKENIZER, out / TOKENIZER.name)
    rounded = {name: round(value, 3) for name, value in thresholds.items()}
    (out / "writer.json").write_text(json.dumps({"format": 2, "thresholds": rounded}, indent=2) + "\n")
