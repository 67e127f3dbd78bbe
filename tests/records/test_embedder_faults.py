"""A hanging or refusing embedder harms only itself."""

from datetime import timedelta

import pytest
from django.utils import timezone

from governance.drift.alarms.actions import review
from memory import embedder
from memory.jobs.models import Job
from memory.jobs.registry import JOB_TYPES, ROUTINES, Service, service_of
from memory.jobs.runner import ATTEMPTS, drain
from memory.records import embedding
from memory.text import line_vectors
from memory.text.embeddings import breaker, endpoint
from memory.workspaces.actors import Actor
from mnemogate.operations.doctor import database as doctor
from tests.evaluation.support import check
from tests.records.support import draft, found, write, write_all
from tests.support.embedders import Embeddings
from tests.support.installation import wait_for
from tests.support.world import add, ok


@pytest.fixture
def model(settings, monkeypatch):
    monkeypatch.setattr(embedding, "LULL", timedelta(0))
    line_vectors.forget()
    with Embeddings() as model:
        settings.EMBEDDER = model.spec
        yield model


@pytest.fixture
def restless(monkeypatch):
    monkeypatch.setattr(breaker, "REST_SECONDS", 0)
    monkeypatch.setattr(embedder, "RETRY_ENDPOINT_SECONDS", 0)


def index(world):
    assert embedder.current()
    ROUTINES["records.index"].run()
    drain()
    status = world.agent.read("/status")
    return status["unindexed"], status["refused"]


def later():
    Job.objects.update(held_until=timezone.now())
    drain()


@pytest.mark.parametrize("status", [400, 413, 422, 500])
def test_one_refused_text_is_counted_and_stops_no_other(world, model, status):
    model.refusal = lambda texts: any("durian" in each for each in texts) and status
    write_all(world.agent, *(draft(f"Fruit {n}.") for n in range(9)), draft("A durian."))
    assert index(world) == (0, 1)
    model.calls.clear()
    write(world.agent, "A pear.")
    assert index(world) == (0, 1)
    assert [call.body["input"] for call in model.calls] == [["A pear."]]

    assert found(world.agent, "durian") == ["A durian."]
    assert not world.agent.read("/status")["embedder_failing"]
    assert "refuses some records (1)" in next(doctor.refused_records()).detail
    assert "refuses 1 record," in world.viewer.browser.get(world.url("memory")).text


@pytest.mark.parametrize(("most", "refusals"), [(32, 0), (8, 3)])
def test_batches_shrink_to_what_it_takes(world, model, most, refusals):
    model.refusal = lambda texts: len(texts) > most and 413
    write_all(world.agent, *(draft(f"Fruit {n}.") for n in range(100)))
    assert index(world) == (0, 0)
    assert sum(len(call.body["input"]) > most for call in model.calls) == refusals


def test_a_text_that_makes_it_hang_is_refused(world, model, monkeypatch):
    monkeypatch.setattr(endpoint, "PATIENCE_SECONDS", 0.5)
    gate = type(model.is_awake)()
    model.refusal = lambda texts: "A durian." in texts and gate.wait(2) and None
    write_all(world.agent, draft("A pear."), draft("A durian."))
    assert index(world) == (0, 1)
    gate.set()


@pytest.mark.parametrize("status", [400, 401, 429, 500, 503])
def test_refusing_everything_is_an_outage_and_blames_no_record(world, model, restless, status):
    assert embedder.current()
    model.refusal = lambda texts: status
    write(world.agent, "A pear.")
    assert index(world) == (1, 0)
    for _ in range(ATTEMPTS):
        later()
    assert Job.objects.get().attempts == 0
    assert "wait for an outage" in next(doctor.jobs()).detail
    model.refusal = lambda texts: None
    later()
    assert index(world) == (0, 0)


def test_only_the_first_search_waits_for_a_hanging_one(world, model, settings, monkeypatch):
    settings.EMBEDDER_SECONDS = 0.3
    monkeypatch.setattr(breaker, "REST_SECONDS", 60)
    write(world.agent, "A pear.")
    assert index(world) == (0, 0)
    model.calls.clear()
    model.is_awake.clear()
    body = {"query": "pear", "subject": "ann"}
    for key in "abcd":
        assert (
            "A pear."
            in ok(world.agent.post("/runs", body, headers={"Idempotency-Key": key}))["data"]
        )
    assert len(model.calls) == 1
    assert world.agent.read("/status")["embedder_failing"]
    assert "is not answering" in world.viewer.browser.get(world.url("memory")).text

    model.is_awake.set()
    monkeypatch.setattr(breaker, "REST_SECONDS", 0)
    embedder.current().breaker.trip("Its rest is over.")
    wait_for(lambda: not world.agent.read("/status")["embedder_failing"], "the probe")
    assert found(world.agent, "qqq aea") == ["A pear."]


@pytest.mark.parametrize("was_reached", [True, False])
def test_a_check_without_it_has_not_passed_and_is_made_again(
    world, rules, model, restless, was_reached
):
    if was_reached:
        assert embedder.current()
    model.refusal = lambda texts: 503
    world.agent.propose("rules", changes=[add("- Confirm the delivery address prior to shipping.")])
    similar = add("- Double-check the delivery address prior to dispatch.")
    proposal = world.agent.propose("rules", changes=[similar])
    assert proposal["status"] == "pending"
    for name in ("drift", "duplicate"):
        assert check(proposal, name)["status"] == "errored"
        assert "by words alone" in check(proposal, name)["detail"]

    model.refusal = lambda texts: None

    def statuses():
        later()
        now = world.agent.read(f"/proposals/{proposal['id']}")
        return {check(now, name)["status"] for name in ("drift", "duplicate")}

    wait_for(lambda: statuses() == {"passed"}, "the checks")
    drift = check(world.agent.read(f"/proposals/{proposal['id']}"), "drift")
    assert ["words alone" in each["message"] for each in drift["findings"]] == [False]


def test_the_gate_stays_open_and_a_decision_ends_the_tries(world, rules, model):
    model.refusal = lambda texts: 503
    proposal = world.agent.propose("rules", changes=[add("- Be brief.")])
    assert ok(world.reviewer.decide(proposal))["status"] == "applied"
    later()
    assert not Job.objects.exists()


def test_only_a_check_that_needs_it_waits_for_its_threads(world, rules, model):
    edit = world.agent.propose("rules", changes=[add("- Be brief.")])
    new = world.agent.propose("persona", kind="core", text="Be calm.")
    services = [service_of(JOB_TYPES["proposals.check"], p["id"], "drift") for p in (edit, new)]
    assert services == [Service.EMBEDDER, None]


def test_a_line_that_it_refuses_is_not_tried_again(world, rules, model):
    model.refusal = lambda texts: any("durian" in each for each in texts) and 400
    proposal = world.agent.propose("rules", changes=[add("- Sell no durian.")])
    assert "refuses a line" in check(proposal, "drift")["detail"]
    assert not Job.objects.exists()


def test_an_outage_clears_no_drift_alarm(world, rules, model):
    world.approve(world.agent.propose("rules", changes=[add("- Be brief.")]))
    document = world.workspace.documents.get(id=rules["id"])
    figures = {"gdi": 0.4, "threshold": 0.3, "baseline": 1, "version": 2}
    alarm = world.workspace.alarms.create(
        kind="drift", key=f"{document.id}:1", document=document, figures=figures
    )
    line_vectors.forget()
    model.refusal = lambda texts: 503
    review(Actor.system(world.workspace))
    alarm.refresh_from_db()
    assert alarm.cleared_at is None
