"""The client and its spaces. Methods that are one plain request are generated, in `_routes.py`."""

import secrets
from collections.abc import AsyncGenerator, Iterable, Mapping, Sequence
from contextlib import aclosing
from typing import Any, Self, Unpack

from . import _routes as routes
from ._blocking import Blocking, blocking, blocking_iterator
from ._io import AsyncIo, BlockingIo
from ._model import Model
from ._transport import Transport
from .errors import InvalidError
from .models import (
    BookChangesOptions,
    Change,
    ChangesOptions,
    EventInput,
    ProjectionRowsOptions,
    ProjectionRowsRow,
    Receipt,
)

_SPACE = "/v1/spaces/{space}"
_RETRIES = 5
_TIMEOUT_S = 75.0


class _Appended(Model):
    receipts: list[Receipt]


class _Settled(Model):
    settled: bool


def new_id() -> str:
    return f"e{secrets.token_hex(16)}"


class AsyncProjection:
    """The rows of one of the projections that the server was started with."""

    def __init__(self, space: routes.AsyncSpaceRoutes, name: str) -> None:
        self._space, self._name = space, name

    async def get(self, key: str, /, **options: Any) -> Any:
        """The row, or None."""
        if key is None:
            raise InvalidError("The key must be text.")
        return next((found.row for found in await self.list(key=key, **options)), None)

    async def list(self, **options: Unpack[ProjectionRowsOptions]) -> list[ProjectionRowsRow]:
        """A page of rows, in the order of their keys."""
        return await self._space.projection_rows(self._name, **options)


class Projection(Blocking):
    get = blocking(AsyncProjection.get)
    list = blocking(AsyncProjection.list)


class AsyncSpace(routes.AsyncSpaceRoutes):
    """A space on a server. It has the methods of the library's space, in snake case."""

    def __init__(self, transport: Transport, name: str) -> None:
        super().__init__(transport, name)
        self.name = name

    async def append(
        self,
        events: Iterable[EventInput | Mapping[str, Any]],
        *,
        requires: Sequence[str | Mapping[str, str]] | None = None,
        wait_ms: int | None = None,
    ) -> list[Receipt]:
        """Stores all of the events or none. Raises `ConflictError` if a verdict in `requires` does not stand."""
        given: list[Mapping[str, Any]] = list(events)
        if not all(isinstance(event, Mapping) for event in given):
            raise InvalidError('"events" must be a list of dicts. Put a single event in a list.')
        # Every event gets its id here, so that a repeat of the request stores nothing twice.
        named = [{**event, "id": new_id()} if event.get("id") is None else event for event in given]
        body = {"events": named, "requires": requires, "wait_ms": wait_ms}
        receipts = (await self._call(_Appended, "POST", f"{_SPACE}/events", body, writes="idempotent")).receipts
        for event, receipt in zip(given, receipts, strict=True):
            # An id of ours can be a duplicate only of this call's earlier attempt.
            if event.get("id") is None and receipt.status == "duplicate":
                receipt.status = "accepted"
        return receipts

    async def say(self, /, speaker: str, text: str, **fields: Any) -> Receipt:
        """Appends a message."""
        return await self._append_one(type="message", speaker=speaker, text=text, **fields)

    async def verdict(self, /, claim: str, **fields: Any) -> Receipt:
        """Appends a conclusion. It is withdrawn when one of its `supports` fails."""
        return await self._append_one(type="verdict", claim=claim, **fields)

    async def invalidate(self, /, target: Mapping[str, str], reason: str, **fields: Any) -> Receipt:
        """Withdraws an event or a premise, and all that rests on it."""
        return await self._append_one(type="invalidation", target=target, reason=reason, **fields)

    async def reinstate(self, /, invalidation: str, **fields: Any) -> Receipt:
        """Lifts one invalidation."""
        return await self._append_one(type="reinstatement", invalidation=invalidation, **fields)

    async def confirm_link(self, /, a: str, b: str, **fields: Any) -> Receipt:
        """Says that the later of two records replaces the earlier."""
        return await self._append_one(type="link", between=[a, b], relation="replaces", **fields)

    async def reject_link(self, /, a: str, b: str, **fields: Any) -> Receipt:
        """Says that neither of two records replaces the other."""
        return await self._append_one(type="link", between=[a, b], relation="unrelated", **fields)

    def projection(self, name: str) -> AsyncProjection:
        return AsyncProjection(self, name)

    async def settled(self) -> None:
        """Returns when the Writer and the embedder have caught up."""
        while not (await self._call(_Settled, "GET", f"{_SPACE}/settled", {})).settled:
            pass

    def changes(self, **options: Unpack[ChangesOptions]) -> AsyncGenerator[Change, None]:
        """A view's change feed. It resumes by itself after a lost connection."""
        return self._follow(f"{_SPACE}/changes", options)

    async def export(self) -> AsyncGenerator[bytes, None]:
        """The bytes of a bundle, for `restore`."""
        request = self._request("GET", f"{_SPACE}/export", {})
        async with aclosing(self._transport.chunks(await self._transport.open(request), request)) as chunks:
            async for chunk in chunks:
                yield chunk

    async def _append_one(self, *, requires: Sequence[str] | None = None, **event: Any) -> Receipt:
        return (await self.append([event], requires=requires))[0]


class Space(routes.SpaceRoutes):
    """An `AsyncSpace` whose methods block."""

    def __init__(self, transport: Transport, name: str) -> None:
        super().__init__(AsyncSpace(transport, name))
        self.name = name

    def projection(self, name: str) -> Projection:
        return Projection(self._inner.projection(name))

    append = blocking(AsyncSpace.append)
    say = blocking(AsyncSpace.say)
    verdict = blocking(AsyncSpace.verdict)
    invalidate = blocking(AsyncSpace.invalidate)
    reinstate = blocking(AsyncSpace.reinstate)
    confirm_link = blocking(AsyncSpace.confirm_link)
    reject_link = blocking(AsyncSpace.reject_link)
    settled = blocking(AsyncSpace.settled)
    changes = blocking_iterator(AsyncSpace.changes)
    export = blocking_iterator(AsyncSpace.export)


class _Book(routes.AsyncBookRoutes):
    def __init__(self, transport: Transport) -> None:
        super().__init__(transport)
        self.keys = routes.AsyncKeysRoutes(transport)
        self.retention = routes.AsyncRetentionRoutes(transport)
        self.quotas = routes.AsyncQuotasRoutes(transport)

    def changes(self, **options: Unpack[BookChangesOptions]) -> AsyncGenerator[Change, None]:
        """One feed of a view of the spaces that the key opens. Its rows are keyed by `space` and `id`."""
        return self._follow("/v1/changes", options)

    async def close(self) -> None:
        """Closes the connections, and refuses new requests."""
        await self._transport.close()


class AsyncClient(_Book):
    """A `Client` for asyncio. Use it within one event loop."""

    def __init__(
        self, url: str, key: str | None = None, *, retries: int = _RETRIES, timeout: float = _TIMEOUT_S
    ) -> None:
        super().__init__(Transport(AsyncIo, url, key, retries, timeout))

    def space(self, name: str) -> AsyncSpace:
        return AsyncSpace(self._transport, name)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


class Client(routes.BookRoutes):
    """A client of `minutebook serve`. It makes no request until a method is called, and threads may share it.

    `retries` is how many times a failed request is repeated, where that is safe. `timeout` is how many seconds to wait
    for an answer, or for a feed's next heartbeat.
    """

    def __init__(
        self, url: str, key: str | None = None, *, retries: int = _RETRIES, timeout: float = _TIMEOUT_S
    ) -> None:
        self._transport = Transport(BlockingIo, url, key, retries, timeout)
        super().__init__(_Book(self._transport))
        self.keys = routes.KeysRoutes(self._inner.keys)
        self.retention = routes.RetentionRoutes(self._inner.retention)
        self.quotas = routes.QuotasRoutes(self._inner.quotas)

    def space(self, name: str) -> Space:
        return Space(self._transport, name)

    changes = blocking_iterator(_Book.changes)
    close = blocking(_Book.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
