"""Makes the blocking client out of the asynchronous one.

All logic is written once, in coroutines. Over `BlockingIo` they never suspend, so they run to their end with no event
loop and no thread, and may be called where a loop is running, as in a notebook.
"""

from collections.abc import AsyncGenerator, Callable, Coroutine, Generator
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

P = ParamSpec("P")
T = TypeVar("T")


class Blocking:
    """Holds an asynchronous object whose I/O blocks."""

    def __init__(self, inner: Any) -> None:
        self._inner = inner


def finish(work: Coroutine[Any, Any, T]) -> T:
    try:
        work.send(None)
    except StopIteration as end:
        result: T = end.value
        return result
    work.close()
    raise AssertionError("A blocking call waited for an event loop.")


def blocking(method: Callable[Concatenate[Any, P], Coroutine[Any, Any, T]]) -> Callable[Concatenate[Any, P], T]:
    @wraps(method)
    def call(self: Blocking, /, *args: P.args, **options: P.kwargs) -> T:
        return finish(method(self._inner, *args, **options))

    return call


def blocking_iterator(
    method: Callable[Concatenate[Any, P], AsyncGenerator[T, None]],
) -> Callable[Concatenate[Any, P], Generator[T, None, None]]:
    @wraps(method)
    def call(self: Blocking, /, *args: P.args, **options: P.kwargs) -> Generator[T, None, None]:
        items = method(self._inner, *args, **options)
        try:
            while True:
                yield finish(items.asend(None))
        except StopAsyncIteration:
            return
        finally:
            finish(items.aclose())

    return call
