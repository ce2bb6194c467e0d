import time
from datetime import UTC, datetime, timedelta
from uuid import uuid4

import pytest

from minutebook import Client, ConflictError, ForbiddenError, UnavailableError


@pytest.fixture
def book(server):
    with Client(server.url) as client:
        yield client


@pytest.fixture
def tenant():
    return f"{uuid4()}/"


def test_recalls_exports_and_erases_over_many_spaces(book, tenant):
    spaces = [f"{tenant}my_team", f"{tenant}own"]
    book.space(spaces[0]).say("Bo", "The coffee is gone.")
    book.space(spaces[1]).say("Ana", "The launch is on 9 May.", id="m1")
    recalled = book.recall("When is the launch?", spaces, k=1)
    assert [(message.space, message.id) for message in recalled.messages] == [(spaces[1], "m1")]
    assert book.recall("When is the launch?", spaces=recalled.spaces, k=1) == recalled
    assert book.export_person("Ana", prefix=tenant).spaces[0].events[0].text == "The launch is on 9 May."
    assert [row.space for row in book.iter_usage(prefix=tenant)] == spaces

    hold = book.retention.hold("Case 17", space=spaces[1])
    with pytest.raises(ConflictError):
        book.erase("Ana", prefix=tenant)
    book.retention.release(hold.id)
    assert [(part.space, part.erased[0]) for part in book.erase("Ana", prefix=tenant).spaces] == [(spaces[1], "m1")]
    plan = book.retention.plan(space=spaces[0], days=30, at=datetime.now(UTC) + timedelta(days=31))
    assert plan.spaces[0].events["message"] == 1


def test_waits_as_long_as_a_429_asks(book, tenant, monkeypatch):
    waits, sleep = [], time.sleep
    monkeypatch.setattr(time, "sleep", lambda seconds: (waits.append(seconds), sleep(seconds)))
    team, sent = book.space(f"{tenant}team"), 0
    book.quotas.set(prefix=tenant, requests_per_second=1)
    while not waits and sent < 100:
        team.say("Ana", "Hello")
        sent += 1
    assert min(waits) >= 1

    book.quotas.set(prefix=tenant, bytes=1)
    waits.clear()
    with pytest.raises(UnavailableError) as refused:
        team.say("Ana", "One too many")
    assert (refused.value.status, refused.value.retry_after, waits) == (429, 300, [])
    assert len(team.messages()) == sent


def test_rotates_a_key(own_server):
    old = Client(own_server.url).keys.create("admin", prefixes=[""])
    new = Client(own_server.url, old.secret).keys.rotate(old.id, overlap_seconds=0)
    assert Client(own_server.url, new.secret).keys.list()[0].replaced_by == new.id
    for key in (None, old.secret):
        with pytest.raises(ForbiddenError):
            Client(own_server.url, key).spaces()
