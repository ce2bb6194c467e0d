"""Lets an adapter take either kind of space, and serve both blocking and asynchronous callers."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from .._blocking import finish
from ..client import AsyncSpace, Space
from ..errors import InvalidError

T = TypeVar("T")
Work = Callable[[AsyncSpace], Coroutine[Any, Any, T]]


class Runner:
    def __init__(self, space: Space | AsyncSpace) -> None:
        if not isinstance(space, Space | AsyncSpace):
            raise InvalidError('The first argument must be a space, such as Client(url).space("team").')
        self._space = space

    def block(self, work: Work[T]) -> T:
        space = self._space
        return finish(
            work(space._inner if isinstance(space, Space) else AsyncSpace(space._transport.blocking, space.name))
        )

    async def wait(self, work: Work[T]) -> T:
        if isinstance(self._space, AsyncSpace):
            return await work(self._space)
        return await asyncio.to_thread(self.block, work)
