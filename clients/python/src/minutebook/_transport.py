"""Requests to one server, repeated where that is safe."""

import json
import random
import re
import time
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from functools import cached_property
from typing import Any, Literal

import httpx

from ._io import AsyncIo, BlockingIo
from .errors import InvalidError, MinutebookError, UnavailableError, UnknownOutcomeError, error_of

Writes = Literal["once", "idempotent"] | None
"""With "once", a repeat could do it twice. With "idempotent", it changes the log, but only the first time."""

_FIRST_WAIT_S, _MOST_BACKOFF_S = 0.1, 5.0
_MOST_RETRY_AFTER_S = 60
_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout)


@dataclass(frozen=True)
class Request:
    method: str
    address: str
    body: bytes | None = None
    media_type: str = "application/json"
    writes: Writes = None
    long_running: bool = False
    costly: bool = False
    """It spends a chat model's tokens, and the server does its own retrying."""

    @property
    def is_repeatable(self) -> bool:
        return self.writes != "once" and not self.costly


def is_transient(error: MinutebookError) -> bool:
    # The server has waited for `minSeq` already, and with 421 another node holds the space.
    return isinstance(error, UnavailableError | UnknownOutcomeError) and error.field != "minSeq" and error.status != 421


class Transport:
    def __init__(self, io: type[BlockingIo | AsyncIo], url: str, key: str | None, retries: int, timeout: float) -> None:
        if not re.fullmatch(r"https?://(\[[\da-fA-F:]+\]|[\w.-]+)(:\d+)?(/[^\s?#]*)?", url):
            raise InvalidError('"url" must be an address such as http://127.0.0.1:7410.')
        if key is not None and not re.fullmatch(r"[!-~]+", key):
            raise InvalidError('"key" is empty or has spaces in it. Copy it again.')
        self.url, self._key, self.retries, self._timeout = url.rstrip("/"), key, retries, timeout
        self._io = io()
        self.is_closed = False

    @cached_property
    def blocking(self) -> "Transport":
        """The same server and key, for a framework that makes blocking calls."""
        return Transport(BlockingIo, self.url, self._key, self.retries, self._timeout)

    async def json(self, request: Request) -> Any:
        doubt: MinutebookError | None = None
        failures = 0
        while True:
            try:
                response = await self.open(request)
                body = await self._json_of(response, request)
                if body is None:
                    raise self._foreign(response.status_code, request)
                return body
            except MinutebookError as error:
                if not is_transient(error):
                    raise
                if isinstance(error, UnknownOutcomeError):
                    doubt = error
                is_untouched = error.status == 429 or isinstance(error.__cause__, _NEVER_SENT)
                is_worth_it = failures < self.retries and (error.retry_after or 0) <= _MOST_RETRY_AFTER_S
                if self.is_closed or not is_worth_it or not (request.is_repeatable or is_untouched):
                    # An attempt that may have been stored outweighs a later one that surely was not.
                    failure = doubt or error
                    raise failure from failure.__cause__
                await self.back_off(error, failures)
                failures += 1

    async def open(self, request: Request) -> httpx.Response:
        """One attempt. Pass the response to `chunks`, which closes it."""
        if self.is_closed:
            raise UnavailableError("The client is closed. Make another.")
        headers = {} if self._key is None else {"authorization": f"Bearer {self._key}"}
        if request.body is not None:
            headers["content-type"] = request.media_type
        timeout = httpx.Timeout(self._timeout, read=None if request.long_running else self._timeout)
        url = self.url + request.address
        try:
            built = self._io.http.build_request(
                request.method, url, content=request.body, headers=headers, timeout=timeout
            )
            response = await self._io.send(built)
        except httpx.InvalidURL as cause:
            raise InvalidError(f"The request cannot be put in an address ({cause}).") from cause
        except httpx.RequestError as cause:
            raise self.lost(cause, request) from cause
        if response.is_success:
            return response
        error = error_of(await self._json_of(response, request)) or self._foreign(response.status_code, request)
        error.status, error.retry_after = response.status_code, _seconds(response.headers.get("retry-after", ""))
        raise error

    async def chunks(self, response: httpx.Response, request: Request) -> AsyncGenerator[bytes, None]:
        try:
            async with aclosing(self._io.chunks(response)) as chunks:
                async for chunk in chunks:
                    yield chunk
        except httpx.RequestError as cause:
            raise self.lost(cause, request) from cause

    def lost(self, cause: Exception, request: Request) -> MinutebookError:
        fault = f"No answer from {self.url} ({str(cause) or type(cause).__name__})"
        if request.writes and not isinstance(cause, _NEVER_SENT):
            return UnknownOutcomeError(f"{fault}. It may have been stored: repeat it with the same ids.")
        return UnavailableError(f"{fault}. Check the address, and that the server runs.")

    async def back_off(self, error: MinutebookError, failures: int) -> None:
        """With jitter, so that the clients of a restarted server do not all return at once."""
        wait = min(_FIRST_WAIT_S * 2 ** min(failures, 10), _MOST_BACKOFF_S)
        await self._io.sleep(max(wait, error.retry_after or 0) + wait * random.random() / 2)

    async def close(self) -> None:
        self.is_closed = True
        await self._io.close()
        if "blocking" in vars(self):
            await self.blocking.close()

    async def _json_of(self, response: httpx.Response, request: Request) -> Any:
        body = b"".join([chunk async for chunk in self.chunks(response, request)])
        try:
            return json.loads(body)
        except ValueError:
            return None

    def _foreign(self, status: int, request: Request) -> MinutebookError:
        """An answer that is not the server's own: a proxy's, or another program's."""
        message = f"{self.url} answered {status}, and not as Minutebook does. Check the address and any proxy."
        if status >= 500 and request.writes:
            return UnknownOutcomeError(message)
        return UnavailableError(message) if status >= 500 or status == 429 else InvalidError(message)


def _seconds(retry_after: str) -> float | None:
    """The header holds seconds or a date."""
    with suppress(ValueError):
        if retry_after.isdigit():
            return float(retry_after)
        return max(0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    return None
