"""What Django's test client cannot show: bodies as they arrive over a socket."""

import json

import pytest

from memory import limits
from tests.support.world import RULES, ok

TEXT = f"{RULES}\nSay « merci » to French customers.\n"
BODY = json.dumps(
    {"document": "rules", "kind": "rulebook", "text": TEXT, "rationale": "A start."},
    ensure_ascii=False,
).encode()


def send(agent, body, chunk=None):
    content = (body[at : at + chunk] for at in range(0, len(body), chunk)) if chunk else body
    answer = agent.request(
        "POST", "/proposals", headers={"Content-Type": "application/json"}, content=content
    )
    assert ("Transfer-Encoding" in answer.request.headers) == bool(chunk)
    return answer


def test_a_chunked_body_arrives_whole(server):
    team = server.team()
    agent = team.agent()
    team.approve(ok(send(agent, BODY, chunk=1)))
    assert agent.read("/documents/rules")["text"] == TEXT


@pytest.mark.parametrize(
    ("chunk", "excess"),
    [
        (None, 1),
        (None, limits.REQUEST_BYTES),
        (limits.MIB, 1),
        (limits.MIB, limits.REQUEST_BYTES),
    ],
)
def test_a_body_past_the_limit_is_refused_by_name_and_stores_nothing(server, chunk, excess):
    agent = server.team().agent()
    answer = send(agent, BODY.ljust(limits.REQUEST_BYTES + excess), chunk)
    assert answer.status_code == 413
    assert "16 MiB" in answer.json()["detail"]
    assert agent.read("/proposals")["results"] == []


@pytest.mark.parametrize("chunk", [None, limits.MIB], ids=["with a length", "chunked"])
def test_a_body_at_the_limit_is_taken(server, chunk):
    assert send(server.team().agent(), BODY.ljust(limits.REQUEST_BYTES), chunk).status_code == 201
