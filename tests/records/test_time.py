"""The current value is the one that was true last, and what is said again is renewed."""

import os
from datetime import datetime
from random import Random

import pytest
from django.utils import timezone

from audit.models import Event
from memory.records.actions.write import write as write_drafts
from memory.records.drafts import RecordDraft
from memory.records.models import Record
from memory.workspaces.actors import Actor
from tests.incidents.support import PAGE, contained, lift
from tests.records.support import OVERRIDE, act, ask, expire, facts, start, stored, write
from tests.support.world import ok, refusal


def on(year):
    return f"{year}-03-01T00:00:00Z"


def job(world, name, year=None, **fields):
    return write(world.agent, name, key="employer", occurred_at=year and on(year), **fields)


def test_a_backfill_of_a_value_that_came_back_is_in_the_history_twice(world):
    values = [("Acme", 2024), ("Newco", 2022), ("Acme", 2020), ("Acme", 2020), ("Acme", 2023)]
    current, *_ = [job(world, name, year) for name, year in values]
    history = world.viewer.read(f"/records/{current['id']}/history")["results"]
    assert sorted(each["occurred_at"][:4] for each in history) == ["2020", "2022", "2024"]


def employer(world):
    return facts(world.agent).get("employer")


def history(world, record):
    values = world.viewer.read(f"/records/{record['id']}/history")["results"]
    return [each["text"] for each in values]


def test_a_backfilled_value_goes_into_the_history_and_undo_reaches_it(world):
    live = job(world, "Newco", 2024)
    old, mid = job(world, "Oldco", 2020), job(world, "Midco", 2022)
    assert (old["status"], old["hold"], employer(world)) == ("superseded", None, "Newco")
    assert job(world, "Oldco", 2020) == old | {"repeats": 1}
    assert history(world, old) == ["Newco", "Midco", "Oldco"]
    assert facts(world.viewer, as_of=on(2021)) == {}
    assert facts(world.viewer, as_of=timezone.now().isoformat()) == {"employer": "Newco"}
    assert Event.objects.get(target=mid["id"]).name == "record.written"
    for expected in ("Midco", "Oldco"):
        live = ok(act(world.agent, "undo", live))
        assert employer(world) == expected
    refusal(act(world.agent, "undo", live), 409)


def test_a_backfilled_value_is_not_taken_for_a_held_one(world):
    job(world, "Newco", 2024)
    ok(act(world.agent, "retract", old := job(world, "Oldco", 2020)))
    assert write(world.agent, "She moved on.", derived_from=[old["id"]])["status"] == "live"


def test_an_expired_value_keeps_an_older_one_out_and_a_retracted_one_does_not(world):
    expire(new := job(world, "Newco", 2024))
    assert (job(world, "Oldco", 2020)["status"], employer(world)) == ("superseded", None)
    ok(act(world.agent, "retract", new))
    assert job(world, "Oldco", 2020)["status"] == "live"


def test_a_date_in_the_future_does_not_lock_the_key(world):
    job(world, "Someday", 2999)
    assert job(world, "Oldco", 2020)["status"] == "superseded"
    write(world.agent, "Newco", key="employer", occurred_at=timezone.now().isoformat())
    job(world, "Newco", 2999)
    assert employer(world) == "Newco"
    ok(act(world.agent, "undo", job(world, "Nextco")))
    assert employer(world) == "Newco"


def test_a_release_goes_by_dates(world):
    held = {"metadata": {"note": OVERRIDE}}
    new = job(world, "Newco", 2024, **held)
    job(world, "Midco", 2022)
    old = job(world, "Oldco", 2020, **held)
    released = [ok(act(world.reviewer, "release", each))["status"] for each in (old, new)]
    assert (released, employer(world)) == (["superseded", "live"], "Newco")


def test_an_incident_goes_by_dates(world):
    job(world, "Newco", 2024, origin=PAGE)
    job(world, "Midco", 2021)
    job(world, "Oldco", 2020)
    incident = contained(world, origin=PAGE)
    assert employer(world) == "Midco"
    assert job(world, "Laterco", 2022)["status"] == "live"
    job(world, "Firstco", 2019, origin=PAGE)
    lift(world, incident)
    assert employer(world) == "Newco"


def test_an_incident_goes_back_past_a_value_that_an_undo_restored(world):
    job(world, "Oldco")
    job(world, "Midco", origin=PAGE)
    ok(act(world.agent, "undo", job(world, "Typo")))
    job(world, "Newco", origin=PAGE)
    contained(world, origin=PAGE)
    assert employer(world) == "Oldco"


def test_a_key_that_was_stored_in_the_order_of_writing_stays_so_and_can_be_undone(world):
    new, old = job(world, "Newco"), job(world, "Oldco")
    for record, year in ((new, 2024), (old, 2020)):
        Record.objects.filter(id=record["id"]).update(occurred_at=on(year))
    lift(world, contained(world, records=[new["id"]]))
    assert employer(world) == "Oldco"
    ok(act(world.agent, "undo", old))
    assert employer(world) == "Newco"


def test_only_fresh_words_renew_a_fact(world):
    def say(year, **fields):
        fact = write(world.agent, "Is vegetarian", kind="fact", occurred_at=on(year), **fields)
        now = stored(world, fact)
        assert now["id"] == first["id"]
        return int(now["occurred_at"][:4]), now["importance"]

    first = write(world.agent, "Is vegetarian", kind="fact", occurred_at=on(2020))
    assert say(2022, importance=0.9) == say(2021, importance=0.1) == (2022, 0.9)
    run = start(world.agent)["id"]
    for doubtful in ({"run": run}, {"source": "web"}, {"thread": OVERRIDE}):
        assert say(2024, importance=0.1, **doubtful) == (2022, 0.9)
    assert say(2023) == (2023, 0.9)
    again = write(world.agent, "Is vegetarian", kind="fact")
    assert stored(world, again)["occurred_at"][:4] == str(timezone.now().year)


@pytest.mark.parametrize("fact", [{"key": "surname"}, {"kind": "fact"}], ids=str)
def test_a_correction_is_a_record_of_its_own(world, fact):
    def say(text, **fields):
        status = write(world.agent, text, **fact, **fields)["status"]
        return status, *((each["text"], each["metadata"]) for each in ask(world.agent, "list"))

    say("Macdonald", metadata={"verified": False})
    verified = {"metadata": {"verified": True}}
    assert say("Macdonald", **verified) == ("live", ("Macdonald", {"verified": True}))
    right = ("MacDonald", {"verified": True})
    assert say("MacDonald", **verified) == say("MacDonald") == ("live", right)
    assert say("Macdonald", occurred_at=on(2020)) == ("superseded", right)
    assert say("MacDonald", metadata={"verified": OVERRIDE}) == ("quarantined", right)
    assert say("MACDONALD", origin=PAGE) == ("live", ("MACDONALD", {}))
    contained(world, origin=PAGE)
    (live,) = ask(world.agent, "list")
    assert (live["text"], len(history(world, live))) == ("MacDonald", 6)
    assert stored(world, ok(act(world.reviewer, "undo", live)))["text"] == "Macdonald"


def test_a_correction_of_what_was_recalled_is_kept_but_renews_nothing(world):
    write(world.agent, "Macdonald", key="name", occurred_at=on(2020), expires_at=on(2900))
    write(world.agent, "MacDonald", key="name", run=start(world.agent)["id"])
    (fact,) = ask(world.agent, "facts")
    kept = fact["text"], fact["occurred_at"], fact["expires_at"]
    assert kept == ("MacDonald", on(2020), on(2900))


def test_a_less_trusted_writer_does_not_displace_a_statement(world):
    first = write(world.agent, "Likes tea", kind="fact")
    again = write(world.agent, "Likes tea", kind="fact", source="web", metadata={"sure": True})
    assert (again["id"], stored(world, first)["metadata"]) == (first["id"], {})


@pytest.mark.one_database
def test_random_writes_agree_with_a_model_in_batches_and_one_by_one(world):
    agent = world.agent.holder
    actor, year = Actor.of_agent(agent), timezone.now().year

    def rows(subject):
        found = Record.objects.filter(scope__subject__external_id=subject).order_by("number")
        return list(found.values_list("text", "status", "repeats", "metadata", "occurred_at__year"))

    for seed in range(12 * int(os.environ.get("MNEMOGATE_DEPTH", "1"))):
        random = Random(seed)
        # Mostly in the past, where the order of writing matters least.
        years = [2020, 2021, 2022, 2023] * 4 + [None, 2999]
        said = [
            (random.choice(["a", "A", "b", "c"]), random.choice(years), random.choice([0, 0, 0, 1]))
            for _ in range(8)
        ]
        singly, together = (
            [
                RecordDraft(
                    kind="fact",
                    key="k",
                    text=text,
                    subject=f"{how} {seed}",
                    occurred_at=when and datetime.fromisoformat(on(when)),
                    metadata={"sure": True} if is_sure else {},
                )
                for text, when, is_sure in said
            ]
            for how in ("singly", "together")
        )
        for count, draft in enumerate(singly, 1):
            write_drafts(actor, agent, [draft])
            last = max(range(count), key=lambda at: (min(said[at][1] or year, year), at))
            live = [text for text, status, *_ in rows(draft.subject) if status == "live"]
            assert live == [said[last][0]], seed
        cut = random.randrange(len(together))
        write_drafts(actor, agent, together[:cut])
        write_drafts(actor, agent, together[cut:])
        assert rows(f"together {seed}") == rows(f"singly {seed}"), seed
