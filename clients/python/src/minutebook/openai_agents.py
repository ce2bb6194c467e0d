"""The history of an OpenAI Agents run, kept in a space: one message for each item."""

from collections.abc import AsyncIterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, cast

from agents import SessionSettings, TResponseInputItem
from agents.memory import SessionABC
from agents.run import CallModelData, ModelInputData

from ._adapters.conversation import Conversation
from ._adapters.documents import (
    Event,
    append_all,
    document_events,
    json_of,
    metadata_of,
    newest_first,
    read_document,
    withdrawal,
)
from ._adapters.items import Item, item_of, stored_form, text_of, turn_of
from ._adapters.runner import Runner
from .client import AsyncSpace, Space, new_id
from .models import MessageRow

_MARK = {"adapter": "openai-agents"}


class MinutebookSession(SessionABC):
    """Pass it as `session`, and its `recall` as the run's `call_model_input_filter`.

    The conversation is private to `user`, and to the others in `audience`, unless it is `shared`. It recalls only what
    all of them may see. `recall` takes `k`, `budget` and `where`; `brief` takes `budget`, or is False for none.
    """

    def __init__(
        self,
        space: Space | AsyncSpace,
        conversation: str,
        *,
        user: str | None = None,
        agent: str = "assistant",
        audience: Sequence[str] | None = None,
        shared: bool = False,
        recall: Mapping[str, Any] | None = None,
        brief: Mapping[str, Any] | Literal[False] | None = None,
        session_settings: SessionSettings | None = None,
    ) -> None:
        self.session_id, self.session_settings = conversation, session_settings
        self._runner, self._agent = Runner(space), agent
        people = {"user": user, "agent": agent, "audience": audience, "shared": shared}
        self._conversation = Conversation({"conversation": conversation, **people, "recall": recall, "brief": brief})

    async def recall(self, data: CallModelData[Any]) -> ModelInputData:
        """Adds to the instructions the user's brief, and what bears on their last turn."""
        given = data.model_data
        items = cast(list[Item], given.input)
        asked = [turn for turn in map(turn_of, items) if turn["by"] == "user"]
        if not asked:
            return given
        known = [text_of(item) for item in items]
        memory = await self._runner.wait(lambda space: self._conversation.memory_for(space, asked[-1]["text"], known))
        return replace(given, instructions="\n\n".join(filter(None, [given.instructions, memory])) or None)

    async def get_items(self, limit: int | None = None) -> list[TResponseInputItem]:
        most = self.session_settings.limit if limit is None and self.session_settings else limit
        latest = await self._runner.wait(lambda space: self._latest(space, most))
        return [cast(TResponseInputItem, item) for _, item in reversed(latest)]

    async def add_items(self, items: list[TResponseInputItem]) -> None:
        await self._runner.wait(lambda space: self._add(space, cast(list[Item], items)))

    async def pop_item(self) -> TResponseInputItem | None:
        """Retracts the last item, and with it all that was drawn from it."""
        return cast(TResponseInputItem | None, await self._runner.wait(self._pop))

    async def clear_session(self) -> None:
        """Retracts every item, and with them all that was drawn from them. The log keeps them; `erase` does not."""
        await self._runner.wait(self._clear)

    async def _add(self, space: AsyncSpace, items: list[Item]) -> None:
        messages = await self._conversation.messages_of(space, map(turn_of, items))
        tools = {item["call_id"]: item["name"] for item in items if item.get("type") == "function_call"}
        events: list[Event] = []
        for item, message in zip(items, messages, strict=True):
            stored = stored_form(item)
            # The TypeScript SDK wants a tool's name beside its result.
            tool = {"tool": tools[item["call_id"]]} if item.get("call_id") in tools else {}
            message["metadata"] = {**_MARK, "sdk": "python", **tool}
            repeats_others = message["kind"] == "speech" and text_of(stored) != message["text"]
            events += document_events(message, json_of(stored), apart=repeats_others)
        await append_all(space, events)
        # The runner also stores the items of a turn that goes on, and its reply may yet repeat what was served.
        if any(item.get("role") == "assistant" for item in items):
            self._conversation.note_reply()

    async def _pop(self, space: AsyncSpace) -> Item | None:
        lost = None
        while latest := await self._latest(space, 1):
            row, item = latest[0]
            # Of rival callers, one wins this id. If it is taken and the item is still there, the item was reinstated.
            claim, ours = None if lost == row.id else f"pop:{row.seq}", new_id()
            event = {**withdrawal(row, "retracted", self._agent), "id": claim, "trace_id": ours}
            [receipt] = await space.append([event])
            # A duplicate may be our own attempt, whose answer was lost.
            if receipt.status == "accepted" or (await space.get(receipt.id)).trace_id == ours:
                return item
            lost = row.id
        return None

    async def _clear(self, space: AsyncSpace) -> None:
        await append_all(space, [withdrawal(row, "retracted", self._agent) async for row in self._history(space)])

    async def _history(self, space: AsyncSpace, first: int | None = None) -> AsyncIterator[MessageRow]:
        """Newest first. The server keeps one user out of another's history, should they share a conversation's id."""
        audience = await self._conversation.readers(space)
        async for row in newest_first(space, first, channel=self.session_id, metadata=_MARK, audience=audience):
            yield row

    async def _latest(self, space: AsyncSpace, limit: int | None) -> list[tuple[MessageRow, Item]]:
        found: list[tuple[MessageRow, Item]] = []
        if limit is not None and limit < 1:
            return found
        async for row in self._history(space, limit):
            if item := item_of(row, await read_document(space, row)):
                found.append((row, item))
            if len(found) == limit or metadata_of(row).get("restart"):
                break
        return found
