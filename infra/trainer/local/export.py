"""Writes the folder that `--writer-weights` takes: three ONNX graphs, their one table of words, and the thresholds."""

import json
import shutil
from pathlib import Path

import onnx
import torch
from onnx.external_data_helper import set_external_data
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from .linker import FEATURES, STATE_WIDTH, Linker
from .reinforce import Thresholds
from .selector import OUTPUTS, Selector

TOKENIZER = Path(__file__).resolve().parents[3] / "models" / "writer" / "tokenizer.json"
WORDS = "words.bin"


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


def export(selector: Selector, linker: Linker, thresholds: Thresholds, out: Path) -> None:
    def ones(*shape: int) -> Tensor:
        return torch.ones(shape, dtype=torch.int32)

    def write(file: str, graph: Graph, inputs: dict[str, Tensor], outputs: list[str]) -> Path:
        axes = {name: {0: f"{name}0", 1: f"{name}1"} for name in (*inputs, *outputs)}
        names = {"input_names": list(inputs), "output_names": outputs, "dynamic_axes": axes}
        torch.onnx.export(graph.eval(), tuple(inputs.values()), out / file, opset_version=17, dynamo=False, **names)
        return out / file

    passage = {name: ones(1, 9) for name in ("ids", "positions", "turns", "sentences")}
    shrink(write("selector.onnx", Selecting(selector), passage, list(OUTPUTS)))
    shrink(write("reader.onnx", Reading(linker), {"ids": ones(1, 9), "segments": ones(1, 9)}, ["states", "vector"]))
    pair = {
        "new": torch.ones(1, 9, STATE_WIDTH),
        "newIds": ones(1, 9),
        "old": torch.ones(2, 7, STATE_WIDTH),
        "oldIds": ones(2, 7),
        "features": torch.ones(2, FEATURES + 1),
    }
    write("judge.onnx", Judging(linker.judge), pair, ["relations"])
    shutil.copyfile(TOKENIZER, out / TOKENIZER.name)
    rounded = {name: round(value, 3) for name, value in thresholds.items()}
    (out / "writer.json").write_text(json.dumps({"format": 2, "thresholds": rounded}, indent=2) + "\n")


def shrink(path: Path) -> None:
    """To 8 bits. Weights keep to 7, or processors without VNNI would overflow, and give other answers."""
    quantize_dynamic(path, path, ["MatMul", "Gather"], per_channel=True, reduce_range=True, weight_type=QuantType.QInt8)
    model = onnx.load(path)
    words = max(model.graph.initializer, key=lambda each: len(each.raw_data))
    shared = path.with_name(WORDS)
    if shared.exists() and shared.read_bytes() != words.raw_data:
        raise SystemExit("The two models do not have the same table of words.")
    shared.write_bytes(words.raw_data)
    set_external_data(words, WORDS)
    words.ClearField("raw_data")
    path.write_bytes(model.SerializeToString())
