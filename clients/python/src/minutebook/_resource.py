"""The three shapes of a method: one request, a list in pages, and a feed."""

import json
import re
from collections.abc import AsyncGenerator, Iterable, Mapping
from contextlib import aclosing
from dataclasses import replace
from functools import cache
from typing import Any, TypeVar
from urllib.parse import quote, urlencode

from pydantic import TypeAdapter

from ._model import to_json, to_wire
from ._transport import Request, Transport, Writes, is_transient
from .errors import InvalidError, MinutebookError, error_of
from .models import CertificateRow, Change, Event, HeadResult, MessageRow, RecordRow, SummaryRow, VerdictRow

T = TypeVar("T")
PAGE = 500
_adapter_of: Any = cache(TypeAdapter)
# The rows of your own projections stay as they came.
_ROW_OF_VIEW = {
    "verbatim": MessageRow,
    "state": RecordRow,
    "tether": VerdictRow,
    "certificates": CertificateRow | SummaryRow,
    "events": Event,
}


class Resource:
    def __init__(self, transport: Transport, space: str | None = None) -> None:
        self._transport = transport
        self._space = space

    async def _call(
        self,
        result: type[T],
        method: str,
        path: str,
        fields: Mapping[str, Any],
        *,
        writes: Writes = None,
        long_running: bool = False,
        costly: bool = False,
        content: bytes | Iterable[Mapping[str, Any]] | None = None,
    ) -> T:
        costly = costly or bool(fields.get("assist"))
        request = self._request(method, path, fields, content)
        request = replace(request, writes=writes, long_running=long_running or costly, costly=costly)
        parsed: T = _adapter_of(result).validate_python(await self._transport.json(request))
        return parsed

    async def _pages(
        self, page: type[list[T]], path: str, options: Mapping[str, Any], cursor: str
    ) -> AsyncGenerator[T, None]:
        """Every row, by `cursor`. All pages are read at one position, so that appends do not shift them."""
        query = to_wire(options)
        if cursor == "seq":
            query.setdefault("after", 0)
        if self._space is not None and "asOf" not in query:
            head = await self._call(HeadResult, "GET", "/v1/spaces/{space}/head", {})
            query["asOf"] = max(head.head, query.get("minSeq", 0))
        left = query.get("limit", float("inf"))
        while True:
            rows = await self._call(page, "GET", path, {**query, "limit": min(left, PAGE)})
            for row in rows:
                yield row
            left -= len(rows)
            if len(rows) < PAGE or left == 0:
                return
            query["after"] = getattr(rows[-1], cursor, rows[-1])

    async def _follow(self, path: str, options: Mapping[str, Any]) -> AsyncGenerator[Change, None]:
        """Once it has been open, it reconnects from its last change for as long as it takes."""
        transport, query = self._transport, dict(options)
        failures, was_open = 0, False
        while True:
            request = self._request("GET", path, query)
            try:
                response = await transport.open(request)
                was_open = True
                async with aclosing(transport.chunks(response, request)) as chunks:
                    parser = _EventParser()
                    async for chunk in chunks:
                        for event, data in parser.feed(chunk):
                            if event == b"end":
                                return
                            if event == b"problem":
                                raise error_of(json.loads(data)) or InvalidError(data.decode())
                            change = Change.model_validate(json.loads(data))
                            if change.row is not None and change.view in _ROW_OF_VIEW:
                                change.row = _adapter_of(_ROW_OF_VIEW[change.view]).validate_python(change.row)
                            query["after"], failures = change.cursor, 0
                            yield change
                raise transport.lost(EOFError("it ended the feed"), request)
            except MinutebookError as error:
                if transport.is_closed and was_open:
                    return
                if transport.is_closed or not is_transient(error) or (not was_open and failures >= transport.retries):
                    raise
                await transport.back_off(error, failures)
                failures += 1

    def _request(
        self,
        method: str,
        path: str,
        given: Mapping[str, Any],
        content: bytes | Iterable[Mapping[str, Any]] | None = None,
    ) -> Request:
        fields = to_wire(given)
        query: dict[str, Any] = {}
        for name in re.findall(r"\{(\w+)\}", path):
            value = self._space if name == "space" else fields.pop(name, None)
            if not isinstance(value, str) or not to_json(value)[1:-1]:
                raise InvalidError(f"The {name} must be text, and not empty.")
            # A URL would read these as steps between folders.
            if value in (".", ".."):
                query[name], value = value, "-"
            path = path.replace(f"{{{name}}}", quote(value, safe=""))

        request = Request(method, path)
        if isinstance(content, bytes):
            request = replace(request, body=content, media_type="application/octet-stream")
        elif content is not None:
            lines = "".join(f"{to_json(to_wire(item))}\n" for item in content)
            request = replace(request, body=lines.encode(), media_type="application/x-ndjson")
        elif method == "POST":
            request, fields = replace(request, body=to_json(fields).encode()), {}
        for name, value in fields.items():
            spelled = to_json(value)
            # In `before`, bare digits are a seq, so an id goes in quotes.
            query[name] = value if isinstance(value, str) and name != "before" else spelled
        return replace(request, address=f"{path}?{urlencode(query)}") if query else request


class _EventParser:
    """Server-sent events. It splits bytes, since httpx's `iter_lines` also ends a line at U+2028 in a message."""

    def __init__(self) -> None:
        self._rest = b""
        self._fields: dict[bytes, bytes] = {}

    def feed(self, chunk: bytes) -> list[tuple[bytes, bytes]]:
        """The name and the data of each event that the chunk completes. The server puts data on one line."""
        *lines, self._rest = (self._rest + chunk).split(b"\n")
        events = []
        for line in lines:
            if line.strip():
                name, _, value = line.partition(b":")
                self._fields[name] = value.strip()
            elif b"data" in self._fields:
                events.append((self._fields.get(b"event", b""), self._fields[b"data"]))
                self._fields = {}
        return events
