"""Trains a Writer. `local` makes weights for the default one. `sft` and then `grpo` make a chat model the `llm` one."""

import argparse
import json
import os
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from environment import Environment
from local import examples


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("give a whole number of at least 1")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    common = argparse.ArgumentParser(add_help=False)
    common.add_argument("paths", nargs="+", help='files from "minutebook writer export", or labelled folders')
    common.add_argument("--texts", help="holds the public conversations that a labelled folder cites")
    common.add_argument("--out", type=Path, required=True, help="the folder for the trained model")
    common.add_argument("--seed", type=int, default=1, help="for the order of the data, new weights and sampling")
    chat = argparse.ArgumentParser(add_help=False, parents=[common])
    chat.add_argument("--window", type=positive, default=25, help="messages a step")
    chat.add_argument("--windows", type=positive, help="end each conversation after so many")
    chat.add_argument("--rank", type=positive, default=16, help="of the LoRA adapter")
    parser = argparse.ArgumentParser(description=__doc__)
    stages = parser.add_subparsers(dest="stage", required=True)
    shown = argparse.ArgumentDefaultsHelpFormatter

    local = stages.add_parser("local", parents=[common], formatter_class=shown)
    local.add_argument("--model", default="sentence-transformers/all-MiniLM-L6-v2", help="a BERT encoder to start from")
    local.add_argument("--selector-epochs", type=positive, default=3, help="passes over the sentences")
    local.add_argument("--linker-epochs", type=positive, default=2, help="passes over the pairs")
    local.add_argument("--verifier-epochs", type=positive, default=1, help="passes over the suspected pairs")
    local.add_argument("--rate", type=float, default=1.5e-4, help="the learning rate of the BERT encoders")
    local.add_argument("--steps", type=positive, default=300, help="of GRPO, one conversation each")

    sft = stages.add_parser("sft", parents=[chat], formatter_class=shown)
    sft.add_argument("--model", default="Qwen/Qwen2.5-3B-Instruct", help="a name on the hub, or a folder")
    sft.add_argument("--steps", type=positive, help="three epochs if absent")
    sft.add_argument("--batch", type=positive, default=4, help="windows a step")
    sft.add_argument("--rate", type=float, default=2e-4, help="the learning rate")

    grpo = stages.add_parser("grpo", parents=[chat], formatter_class=shown)
    grpo.add_argument("--model", required=True, help="the folder that sft wrote")
    grpo.add_argument("--steps", type=positive, default=30, help="one conversation each")
    grpo.add_argument("--rollouts", type=positive, default=8, help="of each conversation")
    grpo.add_argument("--max-tokens", type=positive, default=2048, help="of one reply")
    grpo.add_argument("--passes", type=positive, default=2, help="updates on each group of rollouts")
    grpo.add_argument("--rate", type=float, default=1e-5, help="the learning rate")

    arguments = parser.parse_args()
    if arguments.stage == "grpo" and arguments.rollouts < 2:
        parser.error("GRPO compares rollouts, so it needs at least 2")
    if arguments.out.exists() and (not arguments.out.is_dir() or any(arguments.out.iterdir())):
        parser.error(f"{arguments.out} is in use; give --out a new or empty folder")
    return arguments


def train_local(arguments: argparse.Namespace) -> Iterator[object]:
    conversations = examples.load(arguments.paths, arguments.texts)
    arguments.out.mkdir(parents=True, exist_ok=True)
    # PyTorch is slow to load, so bad arguments and bad data are refused before it.
    from local.stages import Settings, train

    settings = Settings(**{name: getattr(arguments, name) for name in Settings.__annotations__})
    return train(conversations, settings, arguments.out)


def train_generative(arguments: argparse.Namespace) -> Iterator[object]:
    with closing(Environment(arguments.paths, arguments.texts, arguments.window, arguments.windows)) as environment:
        arguments.out.mkdir(parents=True, exist_ok=True)
        from transformers import set_seed

        from policy import Policy
        from stages import Group, fine_tune, reinforce

        set_seed(arguments.seed)
        policy = Policy(arguments.model, arguments.rank, arguments.rate)
        if arguments.stage == "sft":
            reports = fine_tune(policy, environment, arguments.steps, arguments.batch)
        else:
            group = Group(arguments.rollouts, arguments.max_tokens, arguments.passes)
            reports = reinforce(policy, environment, arguments.steps, group)
        for step, report in enumerate(reports, 1):
            yield {"step": step, **report}
        policy.save(arguments.out)


if __name__ == "__main__":
    # ONNX Runtime and the hub's client would report to their makers.
    os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")
    given = parse_arguments()
    for line in train_local(given) if given.stage == "local" else train_generative(given):
        print(json.dumps(line), flush=True)
