import asyncio

import pytest
from agents import Agent, RunConfig, Runner, function_tool
from agents.testing import ScriptedModel, assistant_message, function_call

from minutebook import AsyncClient, Client, InvalidError
from minutebook.openai_agents import MinutebookSession

FACT = "Bo is allergic to peanuts and carries an injector."


@function_tool
async def menu() -> str:
    return "Satay and rice"


def chat(session, text, *steps):
    """Runs one turn, and returns the model's last call."""
    model = ScriptedModel([[assistant_message(step) if isinstance(step, str) else step] for step in steps])
    config = RunConfig(call_model_input_filter=session.recall, tracing_disabled=True)
    asyncio.run(Runner.run(Agent("Planner", model=model, tools=[menu]), text, session=session, run_config=config))
    return model.calls[-1]


def test_keeps_and_replays_a_run(space):
    first = chat(MinutebookSession(space, "c1", user="Ana"), "Lunch?", function_call("menu", {}, call_id="t1"), "Rice.")
    second = chat(MinutebookSession(space, "c1", user="Ana"), "Thanks", "Welcome.")
    assert second.input[:3] == first.input
    assert [(row.speaker, row.kind, row.text) for row in space.messages(channel="c1")][:4] == [
        ("Ana", "speech", "Lunch?"),
        ("assistant", "tool_call", "menu {}"),
        ("assistant", "tool_result", "Satay and rice"),
        ("assistant", "speech", "Rice."),
    ]


def test_recalls_only_what_everyone_in_the_conversation_may_see(space):
    chat(MinutebookSession(space, "c1", user="Ana"), FACT, "Noted.")

    def recalls(conversation, **party):
        call = chat(MinutebookSession(space, conversation, **party), "What is Bo allergic to?", "Let me see.")
        return "injector" in f"{call.system_instructions} {call.input}"

    assert recalls("c2", user="Ana")
    assert not recalls("c1", user="Cy")
    assert not recalls("c3", user="Ana", audience=["Cy"])
    assert not recalls("c4", user="Ana", shared=True)
    assert not recalls("c5", user="assistant")
    assert not recalls("c6")


def test_recalled_text_is_not_stored_again_and_goes_with_its_source(space):
    space.say("Cy", FACT, id="m1")
    space.settled()
    session = MinutebookSession(space, "c1", user="Ana")
    pasted = space.recall("peanuts").context
    call = chat(session, "What is Bo allergic to?", f"I recall: {FACT}")
    assert call.system_instructions.startswith("<minutebook-memory>")
    chat(session, f"{call.system_instructions}\n{pasted}\nIs that so?", "Yes.")
    texts = [row.text for row in space.messages(channel="c1")]
    assert texts == ["What is Bo allergic to?", "I recall: [m1]", "Is that so?", "Yes."]
    assert FACT in str(asyncio.run(session.get_items()))
    space.erase(ids=["m1"])
    items = asyncio.run(session.get_items())
    assert (len(items), "injector" in str(items)) == (4, False)


def test_stores_more_than_one_request_holds(space):
    session = MinutebookSession(space, "c1", user="Ana")
    items = [{"role": "user", "content": letter * 150_000} for letter in "a\U0001f95cb"]
    asyncio.run(session.add_items(items))
    assert asyncio.run(session.get_items()) == items


@pytest.mark.parametrize("party", [{"audience": "Cy"}, {"audience": ["Cy"], "shared": True}, {"shared": "no"}])
def test_refuses_options_that_leave_the_audience_in_doubt(space, party):
    with pytest.raises(InvalidError):
        chat(MinutebookSession(space, "c1", user="Ana", **party), FACT, "Noted.")
    assert space.head() == 0


def test_each_item_is_popped_once(server, proxy, space):
    items = [{"role": "user", "content": f"Turn {n}"} for n in range(5)]

    async def main():
        async with AsyncClient(server.url) as client:
            session = MinutebookSession(client.space(space.name), "c1", user="Ana")
            await session.add_items(items)
            assert await session.get_items(2) == items[3:]
            assert sorted(await asyncio.gather(session.pop_item(), session.pop_item()), key=str) == items[3:]
            proxy.losses = 1
            assert await MinutebookSession(Client(proxy.url).space(space.name), "c1", user="Ana").pop_item() == items[2]
            await MinutebookSession(space, "c1", user="Cy").clear_session()
            assert await session.get_items() == items[:2]
            await session.clear_session()
            assert await session.pop_item() is None

    asyncio.run(main())
