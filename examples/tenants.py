"""Three agents serve two tenants. Run it with the server's address, and an admin key in MINUTEBOOK_KEY."""

import os
import sys

from minutebook import Client, ConflictError, ForbiddenError, Space

MENU = {"name": "thai-garden/menu", "version": "7"}


def planner(lunch: Space) -> str:
    """Decides, and says what the decision rests on."""
    diet = lunch.recall("What is Bo allergic to?", audience="everyone").messages[0]
    return lunch.verdict("Thai Garden is safe for Bo", supports=[{"id": diet.id}, MENU], actor="planner").id


def inspector(lunch: Space) -> None:
    """Reports a failed premise. It knows nothing of the plan."""
    lunch.invalidate(MENU, "failed", note="the curry has peanuts", actor="inspector")


def buyer(lunch: Space, plan: str) -> str:
    """Acts only if the plan still stands, which the server checks as it appends."""
    try:
        lunch.say("buyer", "Ordering from Thai Garden.", by_agent=True, requires=[plan])
    except ConflictError:
        return f"stopped, since {lunch.check(plan).causes[0].note}"
    return "ordered"


url = sys.argv[1]
operator = Client(url, key=os.environ["MINUTEBOOK_KEY"])
keys = {tenant: operator.keys.create("writer", prefixes=[f"{tenant}/"]) for tenant in ("acme", "globex")}

for tenant, key in keys.items():
    with Client(url, key=key.secret) as book:
        lunch = book.space(f"{tenant}/lunch")
        lunch.say("Ana", "Bo is allergic to peanuts.", id="diet")  # with an id, a second run stores it once
        plan = planner(lunch)
        if tenant == "acme":
            inspector(lunch)
        print(f"{tenant}: {buyer(lunch, plan)}")

try:
    Client(url, key=keys["globex"].secret).space("acme/lunch").recall("peanuts")
except ForbiddenError as error:
    print(f"globex reading acme: {error.code}")

for key in keys.values():
    operator.keys.revoke(key.id)
