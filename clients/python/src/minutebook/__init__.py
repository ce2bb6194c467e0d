"""The client of `minutebook serve`.

>>> team = Client("http://127.0.0.1:7410").space("launch")
>>> team.say("Ana", "Bo is allergic to peanuts.")
>>> team.recall("What can't Bo eat?").context
"""

from .client import AsyncClient, AsyncSpace, Client, Space
from .errors import (
    ConflictError,
    CorruptError,
    ForbiddenError,
    InvalidError,
    MinutebookError,
    NotFoundError,
    TooLargeError,
    UnavailableError,
    UnknownOutcomeError,
)

__all__ = [
    "AsyncClient",
    "AsyncSpace",
    "Client",
    "ConflictError",
    "CorruptError",
    "ForbiddenError",
    "InvalidError",
    "MinutebookError",
    "NotFoundError",
    "Space",
    "TooLargeError",
    "UnavailableError",
    "UnknownOutcomeError",
]
