"""Labelled conversations as `minutebook writer examples` prints them. The Writer's own code makes every input."""

import json
import subprocess
from collections.abc import Sequence
from typing import NotRequired, TypedDict

from environment import CLI

RELATIONS = ["unrelated", "repeat", "replaces", "done", "dropped"]
ENDINGS = RELATIONS[2:]


class Target(TypedDict):
    sentence: int
    index: int
    keep: bool
    isTrap: bool
    kind: NotRequired[int]
    need: NotRequired[int]
    owner: NotRequired[int]
    name: NotRequired[int]
    subjectStart: NotRequired[int]
    subjectEnd: NotRequired[int]


class Passage(TypedDict):
    ids: list[int]
    positions: list[int]
    turns: list[int]
    sentences: list[int]
    targets: list[Target]


class Tokens(TypedDict):
    ids: list[int]
    segments: list[int]


class Link(TypedDict):
    to: int
    how: str


class Statement(TypedDict):
    index: int
    place: int
    keep: bool
    owner: str
    tokens: Tokens
    otherTokens: Tokens
    storedTokens: NotRequired[Tokens]
    words: str
    storedWords: NotRequired[str]
    links: list[Link]
    features: list[list[float]]


class Conversation(TypedDict):
    name: str
    part: str
    passages: list[Passage]
    otherPassages: list[Passage]
    statements: list[Statement]


def load(paths: Sequence[str], texts: str | None) -> list[Conversation]:
    """The parts `train` and `validation`. The part `test` is never opened."""
    flags = ["--texts", texts] if texts else []
    done = subprocess.run(["node", str(CLI), "writer", "examples", *flags, "--", *paths], stdout=subprocess.PIPE)
    if done.returncode:
        raise SystemExit(done.returncode)
    return [json.loads(line) for line in done.stdout.splitlines()]
