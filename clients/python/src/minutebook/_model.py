"""The base of results, and how Python's values are spelled in a request."""

import json
import re
from collections.abc import Mapping
from datetime import datetime
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_snake

from ._shared import FREE_FORM
from .errors import InvalidError


def camel_case(name: str) -> str:
    return re.sub(r"_([a-z])", lambda match: match[1].upper(), name.removesuffix("_"))


class Model(BaseModel):
    """A result. Its fields are attributes in snake case, and those that a later server adds are kept."""

    model_config = ConfigDict(alias_generator=camel_case, extra="allow", defer_build=True)

    def to_dict(self) -> dict[str, Any]:
        """The JSON that the server sent."""
        return self.model_dump(by_alias=True, exclude_unset=True, warnings=False)

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            # The manual spells fields as `asOf`.
            field = to_snake(name)
            return self.__dict__[field] if field in self.__dict__ else super().__getattr__(name)


def to_wire(value: Any) -> Any:
    """Spells keys in camel case and leaves out None, except within the caller's own data, such as `metadata`."""
    if isinstance(value, Model):
        return value.to_dict()
    if isinstance(value, Mapping):
        fields = {camel_case(str(name)): field for name, field in value.items() if field is not None}
        return {name: field if name in FREE_FORM else to_wire(field) for name, field in fields.items()}
    if isinstance(value, list | tuple | set | frozenset):
        return [to_wire(item) for item in value]
    # Python's times without a zone are local, and the server's are UTC.
    return (value if value.tzinfo else value.astimezone()).isoformat() if isinstance(value, datetime) else value


def to_json(value: Any) -> str:
    """As JavaScript writes it. What JSON cannot hold is refused."""
    try:
        text = json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
        text.encode()
    except (TypeError, ValueError, RecursionError) as cause:
        raise InvalidError(f"It cannot be stored as JSON ({cause}). Use plain values, and base64 for bytes.") from cause
    return text
