"""Memory for a prompt, and its removal from what is stored.

A copy of recalled text would crowd its source out of recall, and outlive that source's retraction or erasure. It comes
back inside its frame, as bare lines that an application has put into a turn, or word for word in the model's reply.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from .. import _shared as shared
from ..client import AsyncSpace
from ..errors import InvalidError, NotFoundError, TooLargeError
from .party import Party, Turn


class Recalled(NamedTuple):
    id: str
    text: str


async def memory_for(
    space: AsyncSpace,
    party: Party,
    question: str,
    known: Iterable[str],
    recall: Mapping[str, Any],
    brief: Mapping[str, Any] | None,
) -> str:
    """The user's brief, and then what bears on their question, less the items whose text the prompt has anyway."""
    briefed = recalled = ""
    if brief is not None:
        briefed = (
            await space.brief(**brief, about=party.user, where=recall.get("where"), audience=party.sight)
        ).context
    if asked := question.strip()[: shared.QUESTION_CHARS]:
        options: dict[str, Any] = {"budget": shared.BUDGET_TOKENS, **recall}
        context = (await space.recall(asked, **options, asker=party.user, audience=party.sight)).context
        recalled = _news(context, {*known, *(item.text for item in items_in([briefed]))})
    parts = ((shared.BRIEFING, briefed), (shared.PREAMBLE, recalled))
    return "\n".join(f"{shared.OPEN}\n{preamble}\n{text}\n{shared.CLOSE}" for preamble, text in parts if text)


def _news(context: str, known: set[str]) -> str:
    # That one statement has replaced another is news even to a prompt that holds both.
    newer = set(shared.CHANGE.findall(context))

    def is_news(line: str) -> bool:
        items = _items_of(line)
        return not items or items[0].text not in known or items[0].id in newer or bool(shared.CHANGE.search(line))

    lines = [line for line in context.split("\n") if is_news(line)]
    if not items_in(lines):
        return ""
    pairs = zip(lines, [*lines[1:], lines[-1]], strict=True)
    return "\n".join(line for line, below in pairs if not (shared.HEADING.match(line) and shared.HEADING.match(below)))


def items_in(texts: Iterable[str]) -> list[Recalled]:
    return [item for text in texts for line in text.split("\n") for item in _items_of(line)]


async def own_words(space: AsyncSpace, party: Party, turn: Turn, served: Sequence[Recalled] = ()) -> Turn:
    """What a turn adds to the space. `served` is what the model had been given when it spoke."""
    lines = shared.FRAMED.sub("", turn.text).split("\n")
    own = [line for line in lines if not await _is_stored(space, party, _items_of(line))]
    if len(own) < len(lines):
        own = [line for line in own if not shared.HEADING.match(line) and not shared.REMARK.match(line)]
    text = "\n".join(own)
    if text != turn.text:
        text = text.strip()
    if turn.by_agent and turn.kind == "speech":
        for item in sorted(served, key=lambda each: -len(each.text)):
            if len(item.text) >= shared.LEAST_QUOTE_CHARS:
                text = text.replace(item.text, f"[{item.id}]")
    return replace(turn, text=text)


async def _is_stored(space: AsyncSpace, party: Party, items: list[Recalled]) -> bool:
    for item in items:
        try:
            event = await space.get(item.id, audience=party.sight)
        except (NotFoundError, InvalidError, TooLargeError):
            return False
        if item.text not in (event.claim or event.text or ""):
            return False
    return bool(items)


def _items_of(line: str) -> list[Recalled]:
    """Empty unless the line is nothing but items."""
    items, at = [], 0
    while at < len(line):
        match = shared.ITEM.match(line, at)
        if not match:
            return []
        mark, quoted = match.groups()
        try:
            text = json.loads(quoted).removeprefix("…").removesuffix("…")
            items.append(Recalled(json.loads(mark) if mark.startswith('"') else mark, text))
        except ValueError:
            return []
        at = match.end()
    return items
