import asyncio
from typing import TypedDict

import pytest
from langgraph.graph import START, StateGraph
from langgraph.store.base import BaseStore
from langgraph.store.memory import InMemoryStore

from minutebook import AsyncClient, InvalidError
from minutebook.langgraph import MinutebookStore


class State(TypedDict):
    note: str


def graph_on(store):
    def remember(state: State, *, store: BaseStore):
        store.put(("ana", "diet"), "nuts", {"note": state["note"]})

    def look_up(state: State, *, store: BaseStore):
        return {"note": store.search(("ana",), query="peanuts")[0].key}

    return StateGraph(State).add_sequence([remember, look_up]).add_edge(START, "remember").compile(store=store)


def test_serves_a_graph_with_either_client(server, space):
    assert graph_on(MinutebookStore(space)).invoke({"note": "likes peanuts"}) == {"note": "nuts"}

    async def main():
        async with AsyncClient(server.url) as client:
            store = MinutebookStore(client.space(space.name))
            assert await graph_on(store).ainvoke({"note": "allergic to peanuts"}) == {"note": "nuts"}
            for each in (store, MinutebookStore(space)):
                assert (await each.aget(("ana", "diet"), "nuts")).value == {"note": "allergic to peanuts"}

    asyncio.run(main())


def test_answers_as_langgraphs_own_store_does(space):
    def answers(store):
        for n, namespace in enumerate([("ana",), ("ana", "diet"), ("anabel", "diet"), ("bo", "diet", "old")] * 2):
            store.put(namespace, f"k{n}", {"n": n, "tag": {"odd": n % 2 == 1, "none": None}})
        store.put(("ana",), "k0", {"n": 40})
        store.delete(("ana",), "k4")
        filters = [None, {"n": 1}, {"n": {"$gt": 1, "$lte": 40}}, {"n": {"$ne": 5}}, {"tag": {"odd": True}}]
        return [
            [sorted((it.key, it.namespace, str(it.value)) for it in store.search(("ana",), filter=f)) for f in filters],
            store.get(("ana",), "k4"),
            store.list_namespaces(),
            store.list_namespaces(suffix=("diet",)),
            store.list_namespaces(prefix=("*", "diet"), max_depth=1, offset=1),
            len(store.search((), limit=3, offset=5)),
        ]

    assert answers(MinutebookStore(space)) == answers(InMemoryStore())


def test_an_item_is_private_and_a_verdict_falls_when_it_changes(space):
    store = MinutebookStore(space, speaker=lambda namespace: namespace[0])
    value = {"note": "allergic to peanuts", "severe": 1, "long": "\U0001f95c" * 150_000}
    store.put(("ana",), "diet", value, index=["note"])
    assert store.get(("ana",), "diet").value == value
    assert [len(space.recall("peanuts", viewer=who).messages) for who in ("ana", "bo")] == [1, 0]
    verdict = space.verdict("No satay", supports=[store.ref(("ana",), "diet")])
    store.put(("ana",), "diet", value, index=["note"])
    assert space.check(verdict.id).status == "valid"
    store.put(("ana",), "diet", {**value, "severe": True}, index=["note"])
    assert space.check(verdict.id).status == "withdrawn"
    space.erase(speaker="ana")
    assert store.get(("ana",), "diet") is None


@pytest.mark.parametrize("value", [{"set": {1}}, {"bytes": b"x"}, {"keys": [{1: "one"}]}])
def test_refuses_what_json_would_change(space, value):
    with pytest.raises(InvalidError):
        MinutebookStore(space).put(("ana",), "key", value)
    assert space.head() == 0
