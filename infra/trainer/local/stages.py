"""Trains the `local` Writer: its three models on the labels, then GRPO, and exports the better policy."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from transformers import AutoTokenizer, set_seed

from . import linker, selector, verifier
from .encoder import Report
from .examples import Conversation
from .export import TOKENIZER, export
from .reinforce import SUPERVISED, episode_of, keep_chances, mean_reward, reinforce

# Drills are few beside the other chats, and would be drowned. They get a last pass, with every sixth chat again.
DRILLS = "plain-"
REVISED = 6
# Chatter has few changes and much that looks like one. It comes last, when the models' own mistakes can be found in it.
CHATTER = "chatter-"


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
    taught, held = ([each for each in conversations if each["part"] == part] for part in ("train", "validation"))
    drills = [each for each in taught if each["name"].startswith(DRILLS)]
    chatter = [each for each in taught if each["name"].startswith(CHATTER)]
    chats = [each for each in taught if not each["name"].startswith((DRILLS, CHATTER))]

    set_seed(settings.seed)
    models = selector.Selector(settings.model), linker.Linker(settings.model), verifier.Verifier()
    if chats:
        yield from teach(*models, chats, held, settings)
    if drills:
        once = replace(settings, selector_epochs=1, linker_epochs=1, verifier_epochs=1, rate=settings.rate / 2)
        learning = [weights for model in models[:2] for weights in model.parameters() if weights.requires_grad]
        before = [weights.data.clone() for weights in learning]
        yield from teach(*models, drills * 2 + chats[::REVISED], held, once)
        # The selector and the linker forget whole chats a little. Halfway back, they are good at both.
        for weights, earlier in zip(learning, before, strict=True):
            weights.data.lerp_(earlier, 0.5)
    if chatter:
        set_seed(settings.seed)
        yield from teach_chatter(*models, chatter, drills + chats[1::4], held, settings.rate / 3)
    set_seed(settings.seed)
    yield from finish(*models, held, settings.steps, out)


def teach(
    selecting: selector.Selector,
    linking: linker.Linker,
    verifying: verifier.Verifier,
    taught: list[Conversation],
    held: list[Conversation],
    settings: Settings,
) -> Iterator[Report]:
    set_seed(settings.seed)
    for report in selector.train(selecting, taught, held, settings.selector_epochs, settings.rate):
        yield {"model": "selector", **report}

    set_seed(settings.seed)
    chats, held_chats = ([each["statements"] for each in part if each["statements"]] for part in (taught, held))
    for report in linker.train(linking, chats, held_chats, settings.linker_epochs, settings.rate):
        yield {"model": "linker", **report}

    set_seed(settings.seed)
    pairs = verifier.pairs_of(verifying, linking, chats, with_missed=True)
    held_pairs = verifier.pairs_of(verifying, linking, held_chats, with_missed=False)
    for report in verifier.train(verifying, pairs, held_pairs, settings.verifier_epochs, settings.rate * 2 / 3):
        yield {"model": "verifier", **report}


def teach_chatter(
    selecting: selector.Selector,
    linking: linker.Linker,
    verifying: verifier.Verifier,
    chatter: list[Conversation],
    revised: list[Conversation],
    held: list[Conversation],
    rate: float,
) -> Iterator[Report]:
    """Some earlier conversations are `revised` beside it, so that they are not forgotten."""
    known, held_chats = ([each["statements"] for each in part if each["statements"]] for part in (revised, held))
    pairs = verifier.pairs_of(verifying, linking, known, with_missed=True)
    for each in chatter:
        kept = [chance >= SUPERVISED["consider"] for chance in keep_chances(each, selecting.eval())]
        pairs += verifier.pairs_in_use(verifying, linking, each["statements"], kept)
    held_pairs = verifier.pairs_of(verifying, linking, held_chats, with_missed=False)
    for report in verifier.train(verifying, pairs, held_pairs, 1, rate):
        yield {"model": "verifier", **report}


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
