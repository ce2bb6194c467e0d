"""LangGraph's long-term memory, kept in a space: one message for each version of an item."""

import json
from collections.abc import AsyncIterator, Callable, Iterable
from datetime import datetime
from itertools import count, takewhile
from typing import Any

from langgraph.store.base import (
    BaseStore,
    GetOp,
    Item,
    ListNamespacesOp,
    Op,
    PutOp,
    Result,
    SearchItem,
    SearchOp,
    get_text_at_path,
)

from ._adapters.documents import (
    TEXT_CHARS,
    Event,
    append_all,
    digest_of,
    document_events,
    json_of,
    metadata_of,
    newest_first,
    read_document,
    withdrawal,
)
from ._adapters.filters import select_namespaces, value_test
from ._adapters.runner import Runner
from ._shared import STATEMENT_CHARS
from .client import AsyncSpace, Space
from .errors import InvalidError, NotFoundError
from .models import MessageRow

_CHANNEL = "langgraph"
_MOST_RANKED = 1000
Namespace = tuple[str, ...]


class MinutebookStore(BaseStore):
    """Pass it as `builder.compile(store=MinutebookStore(space))`.

    `speaker` is whose an item is, as a name or a function of its namespace: they may recall it, and it is erased with
    them. With `shared` everyone may recall it. The store itself always reads all items.
    """

    def __init__(
        self, space: Space | AsyncSpace, *, speaker: str | Callable[[Namespace], str] = _CHANNEL, shared: bool = False
    ) -> None:
        if not isinstance(shared, bool):
            raise InvalidError('"shared" must be True or False.')
        self._runner, self._speaker, self._shared = Runner(space), speaker, shared

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        return self._runner.block(lambda space: self._batch(space, list(ops)))

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await self._runner.wait(lambda space: self._batch(space, list(ops)))

    def ref(self, namespace: Namespace, key: str) -> dict[str, str]:
        """An item's current version. A verdict that rests on it falls when the item changes or is deleted."""
        return self._runner.block(lambda space: _ref(space, namespace, key))

    async def aref(self, namespace: Namespace, key: str) -> dict[str, str]:
        return await self._runner.wait(lambda space: _ref(space, namespace, key))

    async def _batch(self, space: AsyncSpace, ops: list[Op]) -> list[Result]:
        """As in LangGraph's own stores, reads see what was there before the batch, and an item's last write wins."""
        results = [await _read(space, op) for op in ops]
        puts = {(tuple(op.namespace), op.key): op for op in ops if isinstance(op, PutOp)}.values()
        await append_all(space, [event for put in puts for event in await self._events_of(space, put)])
        # Rival writers of one item do not see each other's version. The later one stands.
        written = [await _versions(space, put.namespace, put.key) for put in puts if put.value is not None]
        await append_all(space, [withdrawal(row, "superseded", row.speaker) for rows in written for row in rows[:-1]])
        return results

    async def _events_of(self, space: AsyncSpace, put: PutOp) -> list[Event]:
        """An old version is invalidated rather than edited: when an edit is retracted, what it replaced comes back."""
        speaker = self._speaker(put.namespace) if callable(self._speaker) else self._speaker
        old = await _versions(space, put.namespace, put.key)
        if put.value is None:
            return [withdrawal(row, "retracted", speaker) for row in old]
        document = json_of({"key": put.key, "value": dict(put.value)})
        stored = json.loads(document)
        text = _indexed_text(stored["value"], put)
        metadata = _labels_of(put.namespace)
        if old:
            last = old[-1]
            # Graphs write the same value again and again. That is no change, and must not fell a verdict.
            is_alike = (last.speaker, last.audience is None) == (speaker, self._shared)
            has_words = sorted(last.text.split("\n")) == sorted(text[:TEXT_CHARS].split("\n"))
            if is_alike and has_words and _canonical(await read_document(space, last)) == _canonical(stored):
                return []
            metadata["createdAt"] = metadata_of(last).get("createdAt", last.time)
        message: Event = {"type": "message", "kind": "system", "speaker": speaker, "text": text, "metadata": metadata}
        message |= {"channel": _CHANNEL, "call_id": _slot_of(put.namespace, put.key)}
        message["audience"] = None if self._shared else [speaker]
        return [*document_events(message, document), *(withdrawal(row, "superseded", speaker) for row in old)]


async def _read(space: AsyncSpace, op: Op) -> Result:
    if isinstance(op, GetOp):
        rows = await _versions(space, op.namespace, op.key)
        fields = await _fields_of(space, rows[-1]) if rows else None
        return Item(**fields) if fields else None
    if isinstance(op, SearchOp):
        return await _search(space, op)
    if isinstance(op, ListNamespacesOp):
        every = newest_first(space, channel=_CHANNEL, metadata=_labels_of(()))
        return select_namespaces({_namespace_of(row) async for row in every}, op)
    return None


async def _search(space: AsyncSpace, op: SearchOp) -> list[SearchItem]:
    """Items that match the query, best first and with a score, then the rest, newest first."""
    passes, wanted = value_test(json.loads(json_of(op.filter or {}))), op.offset + op.limit
    seen: set[str | None] = set()
    found: list[SearchItem] = []
    if op.limit == 0:
        return found
    async for row, score in _candidates(space, op, _MOST_RANKED if op.filter else min(wanted, _MOST_RANKED)):
        fields = None if row.call_id in seen else await _fields_of(space, row)
        seen.add(row.call_id)
        if fields and passes(fields["value"]):
            found.append(SearchItem(**fields, score=score))
        if len(found) >= wanted:
            break
    return found[op.offset :]


async def _candidates(space: AsyncSpace, op: SearchOp, k: int) -> AsyncIterator[tuple[MessageRow, float | None]]:
    labels = _labels_of(op.namespace_prefix)
    # The server counts an emoji as two characters.
    if question := (op.query or "").strip()[: STATEMENT_CHARS // 2]:
        # Items are no conversation: who stored one, and next to which other, says nothing of its worth.
        ranked = await space.recall(
            question, k=k, where={"channel": _CHANNEL, "metadata": labels}, signals=["words", "meaning"], budget=1
        )
        for match in ranked.messages:
            yield MessageRow.model_validate(match.to_dict()), match.score
    async for row in newest_first(space, k, channel=_CHANNEL, metadata=labels):
        yield row, None


async def _ref(space: AsyncSpace, namespace: Namespace, key: str) -> dict[str, str]:
    if rows := await _versions(space, namespace, key):
        return {"id": rows[-1].id}
    raise NotFoundError(f"The store has no item {key!r} in {namespace!r}. Put it first.")


async def _versions(space: AsyncSpace, namespace: Namespace, key: str) -> list[MessageRow]:
    """One, unless writers have raced."""
    return await space.messages(channel=_CHANNEL, call_id=_slot_of(namespace, key))


async def _fields_of(space: AsyncSpace, row: MessageRow) -> dict[str, Any] | None:
    stored = await read_document(space, row)
    times = {"created_at": metadata_of(row).get("createdAt", row.time), "updated_at": row.time}
    parsed = {name: datetime.fromisoformat(time) for name, time in times.items()}
    return None if stored is None else {**stored, **parsed, "namespace": _namespace_of(row)}


def _slot_of(namespace: Namespace, key: str) -> str:
    """What the versions of one item share as their `callId`, by which a space finds them without a scan."""
    return digest_of(json_of([namespace, key]))


def _labels_of(namespace: Namespace) -> dict[str, Any]:
    """A field for each label, so that a filter on metadata matches a prefix by whole labels."""
    return {"adapter": _CHANNEL, **{f"label{at}": label for at, label in enumerate(namespace)}}


def _namespace_of(row: MessageRow) -> Namespace:
    metadata = metadata_of(row)
    return tuple(metadata[name] for name in takewhile(metadata.__contains__, (f"label{at}" for at in count())))


def _canonical(value: Any) -> str:
    """Python's == takes True for 1."""
    return json.dumps(value, sort_keys=True)


def _indexed_text(value: Any, put: PutOp) -> str:
    """The words by which an item is found: those at the paths of `index`, else all its strings and numbers."""
    paths = ["$"] if put.index is None else put.index or []
    return "\n".join(
        text for path in paths for text in (_leaves(value) if path == "$" else get_text_at_path(value, path))
    )


def _leaves(value: Any) -> list[str]:
    if isinstance(value, dict | list):
        return [leaf for item in (value.values() if isinstance(value, dict) else value) for leaf in _leaves(item)]
    return [] if value is None or isinstance(value, bool) else [str(value)]
