"""A conversation's rules are the server's: whom a turn is for, what may be recalled, and what only echoes that."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, cast

from .._routes import AsyncConversationRoutes
from .._shared import SERVED_ITEMS, TURN_CHARS
from ..client import AsyncSpace
from .documents import Event, batches_of

Turn = dict[str, Any]
"""One thing that was said or done, free of any framework's shapes: `by`, `kind`, `text` and perhaps `call_id`."""

SILENT: Turn = {"by": "agent", "kind": "system", "text": ""}


class Conversation:
    def __init__(self, party: Mapping[str, Any]) -> None:
        self._party = cast(Any, party)
        self._served: list[Any] = []
        """What the model has been given since it last replied."""
        self._readers: Literal["everyone"] | list[str] | None = None

    async def memory_for(self, space: AsyncSpace, question: str, known: Sequence[str]) -> str:
        """The user's brief, and then what bears on their question, less the items whose text the prompt has anyway."""
        latest = next(batches_of(map(_cut, reversed(known)), _length, TURN_CHARS), [])
        result = await _routes(space).memory(self._party, _cut(question), latest)
        self._served = [*self._served, *result.served][-SERVED_ITEMS:]
        return result.memory

    async def messages_of(self, space: AsyncSpace, turns: Iterable[Turn]) -> list[Event]:
        """A message for each turn, for the people in the conversation, with only the words that the turn adds."""
        messages: list[Event] = []
        cut = ({**turn, "text": _cut(turn["text"])} for turn in turns)
        for batch in batches_of(cut, lambda turn: _length(turn["text"]), TURN_CHARS):
            result = await _routes(space).messages(self._party, cast(Any, batch), self._served)
            messages += [message.to_dict() for message in result.messages]
            self._served = list(result.served)
        return messages

    def note_reply(self) -> None:
        self._served = []

    async def readers(self, space: AsyncSpace) -> Literal["everyone"] | list[str]:
        """The `audience` of a read."""
        if self._readers is None:
            [message] = (await _routes(space).messages(self._party, cast(Any, [SILENT]), [])).messages
            self._readers = message.audience or "everyone"
        return self._readers


def _routes(space: AsyncSpace) -> AsyncConversationRoutes:
    return AsyncConversationRoutes(space._transport, space.name)


def _length(text: str) -> int:
    """The server counts an emoji as two characters. An empty text has a cost too."""
    return max(100, len(text.encode("utf-16-le", "surrogatepass")) // 2)


def _cut(text: str) -> str:
    """No more than this goes into a message's text."""
    return text if _length(text) <= TURN_CHARS else text[: TURN_CHARS // 2]
