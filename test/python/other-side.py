"""Prints what the TypeScript adapters stored in the space "team", and then stores its own."""

import asyncio
import json
import sys

from minutebook import Client
from minutebook.langgraph import MinutebookStore
from minutebook.openai_agents import MinutebookSession

space = Client(sys.argv[1]).space("team")
store, session = MinutebookStore(space), MinutebookSession(space, "c1")
value = store.get(("ana", "café"), "nuts").value
print(json.dumps({"value": value, "items": asyncio.run(session.get_items())}))

store.put(("ana", "café"), "nuts", {**value, "by": "python"})
items = [
    {"type": "function_call", "call_id": "t2", "name": "order", "arguments": "{}"},
    {"type": "function_call_output", "call_id": "t2", "output": "Ordered"},
    {"role": "assistant", "content": "Done."},
]
asyncio.run(session.add_items(items))
