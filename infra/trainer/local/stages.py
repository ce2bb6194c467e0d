"""Trains the `local` Writer: its three models on the labels, then GRPO, and exports the better policy."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from transformers import AutoTokenizer, set_seed

from . import linker, selector, verifier
from .encoder import Report
from .examples import Conversation
from .export import TOKENIZER, export
from .reinforce import SUPERVISED, episode_of, mean_reward, reinforce


@dataclass(frozen=True)
class Settings:
    model: str
    selector_epochs: int
    linker_epochs: int
    verifier_epochs: int
    rate: float
    steps: int
    seed: int


def train(conversations: list[Conversation], settings: Settings, out: Path) -> Iterator[Report]:
    if (
        AutoTokenizer.from_pretrained(settings.model).get_vocab()
        != json.loads(TOKENIZER.read_bytes())["model"]["vocab"]
    ):
        raise SystemExit(f"{settings.model} does not have the vocabulary of uncased BERT, which the Writer uses.")
    parts = [[each for each in conversations if each["part"] == part] for part in ("train", "validation")]

    set_seed(settings.seed)
    selecting = selector.Selector(settings.model)
    for report in selector.train(selecting, parts[0], parts[1], settings.selector_epochs, settings.rate):
        yield {"model": "selector", **report}

    set_seed(settings.seed)
    linking = linker.Linker(settings.model)
    chats, held_chats = ([each["statements"] for each in part if each["statements"]] for part in parts)
    for report in linker.train(linking, chats, held_chats, settings.linker_epochs, settings.rate):
        yield {"model": "linker", **report}

    set_seed(settings.seed)
    verifying = verifier.Verifier()
    pairs = verifier.pairs_of(verifying, linking, chats, with_missed=True)
    held_pairs = verifier.pairs_of(verifying, linking, held_chats, with_missed=False)
    for report in verifier.train(verifying, pairs, held_pairs, settings.verifier_epochs, verifier.RATE):
        yield {"model": "verifier", **report}

    set_seed(settings.seed)
    yield from finish(selecting, linking, verifying, parts[1], settings.steps, out)


def finish(
    selecting: selector.Selector,
    linking: linker.Linker,
    verifying: verifier.Verifier,
    held: list[Conversation],
    steps: int,
    out: Path,
) -> Iterator[Report]:
    """The models are too sure of what they were taught. So GRPO plays half of `held`, and the rest judges it."""
    episodes = [episode_of(each, selecting.eval(), linking.eval(), verifying.eval()) for each in held]
    policies = {"supervised": SUPERVISED}
    rewards = {"supervised": 0.0}
    if len(episodes) >= 2:
        policies["grpo"] = reinforce(episodes[::2], steps)
        rewards = {name: mean_reward(episodes[1::2], policy) for name, policy in policies.items()}
        yield from ({"policy": name, "reward": rewards[name], **policy} for name, policy in policies.items())
    kept = max(rewards, key=rewards.__getitem__)
    export(selecting, linking, verifying, policies[kept], out)
    yield {"kept": kept}
