import json
from functools import reduce
from operator import getitem

import pytest

from tests.upgrades.compatibility import breaks
from tests.upgrades.folders import KEPT

FIRST = KEPT / "0.1.0.openapi.json"
GONE = object()
LIST = ("paths", "/api/v1/proposals", "get")
DECIDE = ("paths", "/api/v1/proposals/{id}/decisions", "post")
JSON = ("content", "application/json", "schema")
BODY, REPLY = (*DECIDE, "requestBody", *JSON), (*DECIDE, "responses", "201", *JSON)
FINDING = (*REPLY, "properties", "checks", "items", "properties", "findings", "items")


@pytest.mark.parametrize("path", sorted(KEPT.glob("*.openapi.json")), ids=lambda path: path.name)
def test_the_api_still_serves_an_earlier_schema(client, path):
    assert breaks(json.loads(path.read_text()), client.get("/api/v1/schema").json()) == []


def planted(place, value):
    """What is reported once this is put in that place of the schema."""
    old, new = json.loads(FIRST.read_text()), json.loads(FIRST.read_text())

    def followed(holder, key):
        inner = holder[key]
        if "$ref" in inner:
            return reduce(getitem, inner["$ref"].split("/")[1:], new)
        return inner

    holder = reduce(followed, place[:-1], new)
    if value is GONE:
        del holder[place[-1]]
    else:
        holder[place[-1]] = value(holder[place[-1]]) if callable(value) else value
    return breaks(old, new)


def field(of, name, *rest):
    return (*of, "properties", name, *rest)


@pytest.mark.parametrize(
    ("place", "value", "told"),
    [
        (DECIDE[:2], GONE, "POST /api/v1/proposals/{id}/decisions is gone"),
        (LIST, GONE, "GET /api/v1/proposals is gone"),
        ((*LIST, "parameters"), [], "parameter.status is gone"),
        ((*LIST, "parameters", 0, "required"), True, "is newly required"),
        ((*DECIDE, "requestBody"), GONE, "body as application/json is gone"),
        (field(BODY, "reason"), GONE, "body.reason is gone"),
        (field(BODY, "revision", "type"), "string", "body.revision is retyped"),
        (field(BODY, "reason", "maxLength"), 1, "body.reason has a tighter maxLength"),
        (field(BODY, "decision", "enum"), ["approve"], "body.decision no longer takes reject"),
        ((*BODY, "required"), lambda old: [*old, "reason"], "body.reason is newly required"),
        ((*DECIDE, "responses", "201"), GONE, "decisions 201 is gone"),
        (field(REPLY, "repeats"), GONE, "201.repeats is gone"),
        (field(REPLY, "repeats", "type"), "number", "201.repeats is retyped"),
        (field(REPLY, "id", "nullable"), True, "201.id may now be null"),
        ((*REPLY, "required"), [], "201.id may now be missing"),
        (field(FINDING, "message"), GONE, "201.checks[].findings[].message is gone"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_planted_break_is_reported(place, value, told):
    assert any(each.endswith(told) for each in planted(place, value))


@pytest.mark.parametrize(
    ("place", "value"),
    [
        (("paths", "/api/v1/new"), {"get": {"responses": {}}}),
        (field(BODY, "new"), {"type": "string"}),
        (field(BODY, "decision", "enum"), lambda old: [*old, "abstain"]),
        (field(BODY, "revision", "type"), "number"),
        ((*BODY, "required"), []),
        (field(REPLY, "new"), {"type": "string"}),
        (field(REPLY, "status", "enum"), lambda old: [*old, "new"]),
    ],
)
def test_an_addition_is_no_break(place, value):
    assert planted(place, value) == []
