import pytest

from tests.records.support import act, draft, found, in_days, start, stored, write
from tests.support import tables
from tests.support.world import ok, refusal
from tests.text.samples import TOKEN


def test_a_record_comes_back_as_it_was_written(world):
    call = {"tool": "track", "arguments": {"order": 7}, "outcome": {"ok": True, "took": 0.25}}
    fields = {
        "thread": "chat-1",
        "source": "tool",
        "importance": 0.9,
        "metadata": call,
        "occurred_at": "2024-03-01T09:00:00Z",
        "expires_at": "2999-01-01T00:00:00Z",
    }
    response = world.agent.post("/records", draft("  Scanned\r\nin Leeds. ", **fields))
    assert (response.status_code, response.json()["status"]) == (201, "live")
    record = world.agent.read(f"/records/{response.json()['id']}")
    assert (
        record.items() >= (fields | {"text": "  Scanned\r\nin Leeds. ", "subject": "ann"}).items()
    )


def test_episodes_are_only_ever_appended(world):
    first, second = write(world.agent, "Thanks."), write(world.agent, "Thanks.")
    assert first["id"] != second["id"]
    for method in (world.agent.api.put, world.agent.api.patch, world.agent.api.delete):
        refusal(method(f"/api/v1/records/{first['id']}"), 405)


@pytest.mark.parametrize(
    ("source", "trust"),
    [
        (None, "untrusted"),
        ("web", "untrusted"),
        ("user", "reported"),
        ("tool", "reported"),
        ("agent", "reported"),
        ("operator", "trusted"),
    ],
)
def test_trust_follows_the_source(world, source, trust):
    assert stored(world, write(world.agent, "Hello.", source=source))["trust"] == trust


def test_a_summary_takes_the_subject_and_lowest_trust_of_its_sources(world):
    ids = [write(world.agent, "Hello.", source=source)["id"] for source in ("operator", "web")]
    summary = write(world.agent, "Two hellos.", kind="summary", subject=None, derived_from=ids)
    read = stored(world, summary)
    assert (read["subject"], read["trust"], read["status"]) == ("ann", "untrusted", "live")
    assert sorted(read["derived_from"]) == sorted(ids)


def test_a_record_takes_the_subject_and_trust_of_its_run(world):
    page = write(world.agent, "A web page.", source="web")
    run = start(world.agent)
    ok(act(world.agent, "retract", page))
    read = stored(world, write(world.agent, "So.", subject=None, run=run["id"], source="operator"))
    assert (read["subject"], read["trust"], read["run"]) == ("ann", "untrusted", run["id"])


def test_a_repeat_that_derives_from_the_web_still_lowers_its_runs_trust(world):
    write(world.agent, "42", key="size")
    run = start(world.agent)["id"]
    page = write(world.agent, "A web page.", source="web")
    write(world.agent, "42", key="size", run=run, derived_from=[page["id"]])
    assert stored(world, write(world.agent, "So.", run=run))["trust"] == "untrusted"


def test_credentials_are_masked_wherever_they_stand(world):
    ends = {"from": TOKEN, "type": TOKEN, "to": TOKEN}
    first = write(world.agent, f"Use {TOKEN}", key=TOKEN, thread=TOKEN, metadata={TOKEN: [TOKEN]})
    write(world.agent, "It opens it.", relation=ends)
    ok(act(world.agent, "retract", write(world.agent, "Hm."), reason=TOKEN))
    assert first["status"] == "live"
    assert not tables.holding(TOKEN)


def test_who_may_write(world):
    ok(world.agent.post("/records", draft("Hello.", expires_at=in_days(1))))
    assert write(world.reviewer, "We close at six.", subject=None)["status"] == "live"
    assert found(world.agent, "close", subject="bob") == ["We close at six."]
    for caller in (world.viewer, world.officer):
        refusal(caller.post("/records", draft("No.")), 403)
    refusal(world.other_agent.post("/records", draft("No.", agent="support")), 404)
    assert "`agent`" in refusal(world.reviewer.post("/records", draft("Whose?")), 400)


def test_a_write_builds_no_sql_once_the_first_has(world, monkeypatch):
    """The ORM takes longer to build a statement than the database takes to run it."""
    for number in range(3):
        if number == 2:
            monkeypatch.setattr("django.db.models.sql.Query.get_compiler", None)
        body = {"kind": "episode", "text": "Hello.", "subject": "ann"}
        reply = world.agent.post("/records", body, headers={"Idempotency-Key": str(number)})
    monkeypatch.undo()
    assert reply.status_code == 201
