"""All that differs between the blocking client and the asynchronous one."""

import asyncio
import time
from collections.abc import AsyncGenerator

import httpx

# A feed holds its connection, so under a cap enough feeds would starve every other call.
_LIMITS = httpx.Limits(max_connections=None, max_keepalive_connections=20)


class BlockingIo:
    def __init__(self) -> None:
        self.http = httpx.Client(limits=_LIMITS)

    async def send(self, request: httpx.Request) -> httpx.Response:
        return self.http.send(request, stream=True)

    async def chunks(self, response: httpx.Response) -> AsyncGenerator[bytes, None]:
        try:
            for chunk in response.iter_bytes():
                yield chunk
        finally:
            response.close()

    async def sleep(self, seconds: float) -> None:
        time.sleep(seconds)

    async def close(self) -> None:
        self.http.close()


class AsyncIo:
    def __init__(self) -> None:
        self.http = httpx.AsyncClient(limits=_LIMITS)

    async def send(self, request: httpx.Request) -> httpx.Response:
        return await self.http.send(request, stream=True)

    async def chunks(self, response: httpx.Response) -> AsyncGenerator[bytes, None]:
        try:
            async for chunk in response.aiter_bytes():
                yield chunk
        finally:
            await response.aclose()

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)

    async def close(self) -> None:
        await self.http.aclose()
