"""Usage: python -m ranker words|first|second|compare WORK OUT SET…"""

import json
import sys
from pathlib import Path

import torch

from .lexicon import lexicon_of
from .model import fit
from .rankings import MODES, load_rankings


def learn(step: str, work: Path, out: Path, names: list[str]) -> None:
    weights = json.loads((out / "weights.json").read_text())
    for mode in MODES:
        sets = load_rankings(work, names, mode, step)
        model = fit(sets)
        weights.setdefault(mode, {})[step] = model.exported()
        depth = 10 if step == "second" else 64
        print(f"{mode}, {step} pass, top {depth}:", *(f"{s.name} {s.measure(model, depth):.3f}" for s in sets))
    (out / "weights.json").write_text(json.dumps(weights, separators=(",", ":")).replace("],", "],\n") + "\n")


def compare(work: Path, names: list[str]) -> None:
    for mode in MODES:
        sets = load_rankings(work, names, mode, "second")
        for each in sets:
            model = fit([other for other in sets if other is not each])
            print(f"{mode}, {each.name} left out of the second pass: {each.measure(model):.3f}")


if __name__ == "__main__":
    torch.set_num_threads(1)
    step, work, out, names = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]), sys.argv[4:]
    if step == "words":
        (out / "lexicon.json").write_text(json.dumps(lexicon_of(work)) + "\n")
    elif step == "compare":
        compare(work, names)
    else:
        learn(step, work, out, names)
