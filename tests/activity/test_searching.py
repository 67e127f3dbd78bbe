from datetime import UTC, datetime

import pytest

from audit.models import Event
from tests.activity.support import page, read
from tests.support.audit_guards import unguarded

OPENED = "support opened a proposal on rules"


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("SUPPORT opened", [OPENED]),
        ("proposal.opened rules", [OPENED]),
        ("colleague decision", ["colleague-acme approved a proposal on rules"]),
        ("operator created agent", ["the operator created the agent support"]),
        ("opened nobody", []),
        ("%", []),
    ],
)
def test_every_word_must_match(world, rules, words, expected):
    assert read(world, q=words) == expected


def test_any_id_is_found(world, rules):
    opened = Event.objects.get(name="proposal.opened")
    for key in (opened.actor, opened.target, opened.correlation):
        assert OPENED in read(world, q=key)
    key = world.agent.holder.keys.get().id
    assert read(world, q=key) == ["the operator issued a key to support"]


def test_filters(world, rules):
    world.document("other", by=world.other_agent)
    assert read(world, actor=world.agent.holder.id) == [OPENED]
    assert read(world, document=rules["id"], kind="proposal.opened") == [OPENED]
    assert len(read(world, kind="agent")) == 2
    assert 'value="proposal.opened" selected' in page(world, kind="proposal.opened").text


def test_days_are_inclusive(world, rules):
    late = datetime(2020, 3, 1, 23, 59, 59, tzinfo=UTC)
    with unguarded():
        Event.objects.filter(name="proposal.opened").update(at=late)
    assert read(world, since="2020-03-01", until="2020-03-01") == [OPENED]
    assert OPENED not in read(world, since="2020-03-02", until="9999-12-31")
    assert OPENED in read(world, since="0001-01-01")


@pytest.mark.parametrize(
    "query",
    [
        {"since": "yesterday"},
        {"until": "2020-02-30"},
        {"q": "a " * 13},
        {"before": "x"},
        {"since": "2020-02-02", "until": "2020-02-01"},
    ],
)
def test_a_bad_filter_is_refused(world, query):
    response = page(world, **query)
    assert response.status_code == 400
    assert 'class="notice error"' in response.text
    assert "No event matches" not in response.text
