"""A framework's own objects, stored as the TypeScript adapters store them.

An object travels as JSON in a message's metadata, which is neither searched nor read by a Writer, while the message's
text holds what is worth finding.
"""

import base64
import hashlib
import json
from collections.abc import AsyncIterator, Callable, Iterable, Iterator
from typing import Any, TypeVar

from .._model import to_json
from .._resource import PAGE
from .._shared import COMMIT_BYTES
from ..client import AsyncSpace, new_id
from ..errors import InvalidError
from ..models import MessageRow

Event = dict[str, Any]
T = TypeVar("T")

TEXT_CHARS = 100_000
_PART_CHARS = 12_000  # At four bytes a character, this leaves a quarter of a message's metadata for other fields.
_PARTS_CHANNEL = "minutebook:parts"
_EVENT_OVERHEAD_BYTES = 1000  # The header and the salt that an event gains.


def json_of(value: Any) -> str:
    """Refuses what would not come back as it was given."""
    text = to_json(value)
    _check_keys(value)
    return text


def _check_keys(value: Any) -> None:
    if isinstance(value, dict) and not all(isinstance(key, str) for key in value):
        raise InvalidError("It cannot be stored as JSON, whose keys are text. Convert the other keys with str().")
    if isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            _check_keys(item)


def document_events(message: Event, text: str, *, apart: bool = False) -> list[Event]:
    """What the message cannot hold goes before it. With `apart` all of it does, so that it can be erased alone."""
    owner = new_id()
    pieces = [text[start : start + _PART_CHARS] for start in range(0, len(text), _PART_CHARS)]
    first, *rest = ["", *pieces] if apart else pieces
    part = {name: message.get(name) for name in ("type", "speaker", "audience", "byAgent")}
    part |= {"kind": "system", "text": "", "channel": _PARTS_CHANNEL, "call_id": owner}
    metadata = {**message["metadata"], "json": first, **({"parts": len(rest)} if rest else {})}
    return [
        *({**part, "metadata": {"json": piece}} for piece in rest),
        {**message, "id": owner, "text": message["text"][:TEXT_CHARS], "metadata": metadata},
    ]


def metadata_of(row: MessageRow) -> dict[str, Any]:
    return row.metadata or {}


async def read_document(space: AsyncSpace, row: MessageRow) -> Any:
    """None if a part of it has been erased or retracted."""
    count = metadata_of(row).get("parts", 0)
    parts = await space.messages(channel=_PARTS_CHANNEL, call_id=row.id, limit=count) if count else []
    return json.loads("".join(metadata_of(each)["json"] for each in [row, *parts])) if len(parts) == count else None


async def newest_first(space: AsyncSpace, first: int | None = None, **query: Any) -> AsyncIterator[MessageRow]:
    before, limit = None, max(1, min(first or PAGE, PAGE))
    while True:
        page = await space.messages(**query, before=before, limit=limit)
        for row in reversed(page):
            yield row
        if len(page) < limit:
            return
        before, limit = page[0].seq, PAGE


def withdrawal(row: MessageRow, reason: str, actor: str) -> Event:
    return {"type": "invalidation", "target": {"id": row.id}, "reason": reason, "actor": actor}


async def append_all(space: AsyncSpace, events: Iterable[Event]) -> None:
    """Appends in as few commits as will hold the events, in order."""
    for batch in batches_of(events, lambda it: len(to_json(it).encode()) + _EVENT_OVERHEAD_BYTES, COMMIT_BYTES * 0.8):
        await space.append(batch)


def batches_of(items: Iterable[T], size_of: Callable[[T], int], most: float) -> Iterator[list[T]]:
    batch: list[T] = []
    size = 0
    for item in items:
        added = size_of(item)
        if batch and size + added > most:
            yield batch
            batch, size = [], 0
        batch.append(item)
        size += added
    if batch:
        yield batch


def digest_of(text: str) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(text.encode()).digest()).decode().rstrip("=")
