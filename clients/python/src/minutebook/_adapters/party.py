"""Who takes part in a conversation.

One audience serves both ways: what is stored is for it, and the server reads out only what all of it may see. It holds
people alone, since an agent talks to many, and whoever bore its name would read every chat.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from .._shared import AGENT_NAME, NAME_CHARS
from ..errors import InvalidError
from .documents import Event, digest_of


@dataclass(frozen=True)
class Turn:
    """One thing that was said or done, free of any framework's shapes."""

    by_agent: bool = True
    kind: str = "system"
    text: str = ""
    call_id: str = ""


class Party:
    def __init__(
        self, conversation: str, user: str | None, agent: str, others: Sequence[str] | None, shared: bool
    ) -> None:
        if not isinstance(shared, bool):
            raise InvalidError('"shared" must be True or False.')
        if isinstance(others, str):
            raise InvalidError('"audience" must be a list of names.')
        if others is not None and shared:
            raise InvalidError('"audience" cannot be given with "shared", which is for everyone.')
        names: list[Any] = [conversation, agent, *([] if user is None else [user]), *(others or ())]
        if not all(isinstance(name, str) and name.strip() for name in names):
            raise InvalidError("The conversation, the user, the agent and the audience must be names, and not empty.")

        def speaker_of(person: str) -> str:
            return f"person:{person}" if person == agent or AGENT_NAME.fullmatch(person) else person

        self.conversation, self.agent = conversation, agent
        self.user = f"user-{digest_of(conversation)[:16]}" if user is None else speaker_of(user)
        self._user_name = None if self.user == user else user or "user"
        members = [self.user, *(speaker_of(member) for member in others or () if member != agent)]
        self._audience = None if shared else list(dict.fromkeys(members))
        self.sight: Literal["everyone"] | list[str] = self._audience or "everyone"
        """The `audience` of every read."""

    def message_of(self, turn: Turn) -> Event:
        return {
            "type": "message",
            **({"speaker": self.agent, "by_agent": True} if turn.by_agent else {"speaker": self.user}),
            "speaker_name": None if turn.by_agent else self._user_name,
            "text": turn.text,
            "kind": turn.kind if turn.text else "system",
            "call_id": turn.call_id[:NAME_CHARS] if turn.call_id.strip() else None,
            "channel": self.conversation,
            "audience": self._audience,
        }
