import asyncio
from datetime import UTC, datetime

import pytest

import minutebook
from minutebook import AsyncClient, AsyncSpace, Client, Space


def said(n, **fields):
    return {"type": "message", "id": f"m{n}", "speaker": "Ana", "text": f"Message {n}", **fields}


def test_remembers_and_withdraws(space):
    space.say("Ana", "Bo is allergic to peanuts.", id="m1")
    verdict = space.verdict("Thai Garden is unsafe for Bo", id="v1", supports=[{"id": "m1"}])
    space.settled()
    recalled = space.recall("What is Bo allergic to?", k=3)
    assert [message.id for message in recalled.messages] == ["m1"]
    assert recalled.as_of == recalled.asOf == recalled.to_dict()["asOf"] == space.head()
    assert [(record.owner, record.supports[0].id) for record in space.state(owner="Bo")] == [("Bo", "m1")]
    assert "peanuts" in space.brief(about="Bo").context
    assert space.say("buyer", "Going elsewhere.", requires=["v1"]).status == "accepted"

    fall = space.invalidate({"id": "m1"}, "retracted")
    checked = space.check("v1")
    assert (checked.status, checked.causes[0].event, checked.causes[0].path[-1].id) == ("withdrawn", fall.id, "m1")
    assert space.check("v1", as_of=verdict.seq).status == "valid"
    with pytest.raises(minutebook.ConflictError):
        space.append([said(2)], requires=["v1"])
    assert {"message", "record", "verdict", "invalidation"} <= {event.type for event in space.events()}


def test_reads_the_results_of_audit_and_erasure(space):
    space.append([said(1), said(2, speaker="Bo")])
    space.settled()
    assert space.verify(checkpoint=space.checkpoint()).ok
    assert space.prove(id="m1").kind == "inclusion"
    assert [item.id for item in space.diff(0).said] == ["m1", "m2"]
    assert b"Message 1" in b"".join(space.export())
    assert "m1" in space.erase(speaker="Ana").erased
    assert [event.text for event in space.events(limit=1)] == ["Message 2"]
    assert space.import_([{"speaker": "Cy", "text": "Hello"}], public=True).imported == 1


def test_async_has_the_same_methods_and_results(server, space):
    assert {it for it in dir(Space) if it[0] != "_"} == {it for it in dir(AsyncSpace) if it[0] != "_"}

    async def main():
        async with AsyncClient(server.url) as client:
            team = client.space(space.name)
            await asyncio.gather(*(team.append([said(n)]) for n in range(20)))
            # The blocking client works where a loop runs, as in a notebook.
            assert [row async for row in team.iter_messages()] == list(space.iter_messages())
            feed = client.changes(view="verbatim", prefix=space.name, after=0, follow=False)
            assert len([change async for change in feed]) == 20
            with pytest.raises(minutebook.NotFoundError):
                await team.get("absent")

    asyncio.run(main())


@pytest.mark.parametrize("name", ["..", ".", "a/b?c#d %2F", "{id}", "12", "日本\U0001f95c"])
def test_names_and_data_keep_their_spelling(server, name):
    team = Client(server.url).space(name)
    metadata = {"snake_case": {"is_none": None}, "n": 1}
    team.append([said(0), said(1, id=name, metadata=metadata, reply_to="m0", time=datetime(2026, 1, 2, tzinfo=UTC))])
    event = team.get(name)
    assert (event.metadata, event.reply_to, event.time[:13]) == (metadata, "m0", "2026-01-02T00")
    assert [row.id for row in team.messages(before=name)] == ["m0"]
    assert [row.id for row in team.messages(metadata={"n": 1})] == [name]


def test_errors_are_exceptions(space):
    with pytest.raises(minutebook.InvalidError) as invalid:
        space.append([said(1), {"type": "message", "text": "Nobody said this."}])
    assert (invalid.value.code, invalid.value.index, invalid.value.field) == ("invalid", 1, "speaker")
    with pytest.raises(minutebook.TooLargeError):
        space.say("Ana", "x" * 600_000)
    for call in (
        lambda: space.recall("peanuts", veiwer="Ana"),
        lambda: space.append(said(1)),
        lambda: space.say("Ana", "Hello", metadata={"n": float("nan")}),
        lambda: space.get("\ud800"),
        lambda: Client("localhost:7410"),
    ):
        with pytest.raises(minutebook.InvalidError):
            call()
    assert space.head() == 0


def test_pages_are_read_at_one_position(space):
    space.append([said(n, kind="system") for n in range(1100)])
    rows = space.iter_messages()
    first = next(rows)
    space.append([said("late"), {"type": "invalidation", "target": {"id": "m900"}, "reason": "retracted"}])
    assert [row.id for row in [first, *rows]] == [f"m{n}" for n in range(1100)]
    assert [event.seq for event in space.events(after=10, limit=501)] == list(range(11, 512))


def test_a_lost_answer_stores_once_and_repeats_no_erasure(proxy, space):
    flaky = Client(proxy.url, retries=2).space(space.name)
    proxy.losses = 2
    assert flaky.say("Ana", "Once.").status == "accepted"
    assert (proxy.losses, len(space.messages())) == (0, 1)
    proxy.losses = 2
    with pytest.raises(minutebook.UnknownOutcomeError):
        flaky.erase(speaker="Ana")
    assert proxy.losses == 1


def test_a_feed_resumes_after_a_killed_server(server, space):
    space.append([said(1, text="One\u2028line\x85still")])
    feed = space.changes(view="verbatim")
    assert next(feed).row.text == "One\u2028line\x85still"
    assert next(feed).op == "snapshot_end"
    server.kill()
    try:
        with pytest.raises(minutebook.UnavailableError):
            Client(server.url, retries=0).space("any").say("Ana", "Hello")
    finally:
        server.start()
    space.append([said(2), said(3)])
    second, third = next(feed), next(feed)
    feed.close()
    assert (second.id, third.id) == ("m2", "m3")
    assert [change.id for change in space.changes(view="verbatim", after=second.cursor, follow=False)] == ["m3"]


def test_reads_a_projection(space):
    space.append([said(n, kind="system", speaker=f"{n:03}") for n in range(501)] + [said("again", speaker="007")])
    spoken = space.projection("spoken")
    assert [spoken.get("007"), spoken.get("007", as_of=8), spoken.get("Nobody")] == [{"n": 2}, {"n": 1}, None]
    assert [row.key for row in space.iter_projection_rows("spoken")] == [f"{n:03}" for n in range(501)]
    assert next(space.changes(view="spoken", after=0)).row == {"n": 1}
    assert next(space.changes(view="events", after=0)).row.speaker == "000"
