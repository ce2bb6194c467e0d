"""The items of the OpenAI Agents SDK, as turns and as they are stored."""

import json
from collections.abc import Mapping
from typing import Any

from .._shared import FRAMED, MEMORY_TOOLS, NOT_KEPT
from ..models import MessageRow
from .conversation import SILENT, Turn
from .documents import json_of

Item = Mapping[str, Any]


def turn_of(item: Item) -> Turn:
    """Instructions, reasoning and the like are replayed, but hold nothing to find."""
    if item.get("role") in ("user", "assistant"):
        return {"by": "user" if item["role"] == "user" else "agent", "kind": "speech", "text": text_of(item)}
    if item.get("type") == "function_call" and item["name"] not in MEMORY_TOOLS:
        text = f"{item['name']} {item['arguments']}"
        return {"by": "agent", "kind": "tool_call", "text": text, "call_id": item["call_id"]}
    if item.get("type") == "function_call_output":
        return {"by": "agent", "kind": "tool_result", "text": text_of(item), "call_id": item["call_id"]}
    return SILENT


def text_of(item: Item) -> str:
    """The words of a message or of a tool's result."""
    return _words_of(item.get("content") if "role" in item else item.get("output"))


def _words_of(content: Any) -> str:
    if isinstance(content, list):
        return "\n".join(filter(None, map(_words_of, content)))
    if isinstance(content, dict):
        return next((content[it] for it in ("text", "refusal", "transcript") if isinstance(content.get(it), str)), "")
    return content if isinstance(content, str) else ""


def stored_form(item: Item) -> Item:
    """Memory replayed from the history would still be served after its withdrawal or erasure."""
    stored: Item = _without_frames(json.loads(json_of(item)))
    return stored


def _without_frames(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _without_frames(field) for name, field in value.items()}
    if isinstance(value, list):
        return [_without_frames(each) for each in value]
    return FRAMED.sub(NOT_KEPT, value) if isinstance(value, str) else value


def item_of(row: MessageRow, stored: Item | None) -> Item | None:
    if stored is None:
        # The copy was erased for the words that it repeated.
        return {"role": "assistant" if row.by_agent else "user", "content": row.text} if row.kind == "speech" else None
    return stored if (row.metadata or {}).get("sdk") == "python" else _from_typescript(stored)


def _from_typescript(item: Item) -> Item | None:
    """That SDK spells items otherwise. Of those that it stored, speech and function calls are replayed."""
    if item.get("type") == "function_call":
        return {
            "type": "function_call",
            "call_id": item["callId"],
            "name": item["name"],
            "arguments": item["arguments"],
        }
    if item.get("type") == "function_call_result":
        return {"type": "function_call_output", "call_id": item["callId"], "output": text_of(item)}
    return {"role": item["role"], "content": text_of(item)} if "role" in item else None
