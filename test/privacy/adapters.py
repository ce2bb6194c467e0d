"""The Python adapters, as ways in and out for leaks.test.ts. Each line of input names a step."""

import asyncio
import json
import sys

from agents.run import CallModelData, ModelInputData

from minutebook import Client
from minutebook.langgraph import MinutebookStore
from minutebook.openai_agents import MinutebookSession


async def read(space, party, question):
    session = MinutebookSession(space, **party)
    prompt = ModelInputData(input=[{"role": "user", "content": question}], instructions=None)
    given = await session.recall(CallModelData(model_data=prompt, agent=None, context=None))
    return [given.instructions, await session.get_items()]


async def chat(space, party, said, reply):
    turns = [{"role": "user", "content": said}, {"role": "assistant", "content": reply}]
    await MinutebookSession(space, **party).add_items(turns)


async def put(space, speaker, shared, text):
    await MinutebookStore(space, speaker=speaker, shared=shared).aput((speaker,), text, {"text": text})


STEPS = {"read": read, "chat": chat, "put": put}

for line in sys.stdin:
    fields = json.loads(line)
    with Client(fields.pop("url"), fields.pop("key")) as client:
        print(json.dumps(asyncio.run(STEPS[fields.pop("step")](client.space("team"), **fields))), flush=True)
