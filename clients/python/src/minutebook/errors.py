"""An exception for each of the server's error codes."""

from typing import Any


class MinutebookError(Exception):
    """Its message names the cause and the remedy."""

    code: str
    field: str | None = None
    """The field at fault, as HTTP spells it."""
    index: int | None = None
    """Which event of an append was at fault."""
    status: int | None = None
    """The HTTP status, if there was an answer."""
    retry_after: float | None = None
    """The seconds that the server asked us to wait."""


class InvalidError(MinutebookError):
    """The input is malformed."""

    code = "invalid"


class ConflictError(MinutebookError):
    """An id is known with other content, or a required verdict does not stand."""

    code = "conflict"


class NotFoundError(MinutebookError):
    """There is no such event, or the viewer may not see it."""

    code = "not_found"


class TooLargeError(MinutebookError):
    """The input is past a limit."""

    code = "too_large"


class ForbiddenError(MinutebookError):
    """The key is missing, or does not allow this."""

    code = "forbidden"


class UnavailableError(MinutebookError):
    """The server is out of reach, behind or too busy. Nothing was stored."""

    code = "unavailable"


class UnknownOutcomeError(MinutebookError):
    """It may have been stored. Repeat it with the same ids."""

    code = "unknown_outcome"


class CorruptError(MinutebookError):
    """The server's store is damaged."""

    code = "corrupt"


_BY_CODE = {kind.code: kind for kind in MinutebookError.__subclasses__()}


def error_of(problem: Any) -> MinutebookError | None:
    """The error in a problem document, if that is one of Minutebook's."""
    kind = _BY_CODE.get(str(problem.get("code"))) if isinstance(problem, dict) else None
    if kind is None:
        return None
    error = kind(problem.get("detail"))
    error.field, error.index, error.status = problem.get("field"), problem.get("index"), problem.get("status")
    return error
