from datetime import timedelta

import pytest

from memory import embedder
from memory.jobs.registry import ROUTINES
from memory.jobs.runner import drain
from memory.records import embedding
from tests.records.support import ask, draft, found, write, write_all
from tests.support.loopback import StandIn
from tests.text.samples import TOKEN

#: A model has one dimension for each group of words that mean the same to it.
MODELS = {"small": ["dog puppy", "car van"], "large": ["car van", "dog puppy hound", "tea"]}


def by_synonyms(call):
    groups = [set(group.split()) for group in MODELS[call.body["model"]]]
    texts = [set(text.split()) for text in call.body["input"]]
    return {"data": [{"embedding": [0.1, *(len(g & text) for g in groups)]} for text in texts]}


def sent_to(endpoint):
    return b"".join(call.raw for call in endpoint.calls).decode()


@pytest.fixture
def endpoint(settings, monkeypatch):
    def use(model):
        settings.EMBEDDER = f"{server.url}/v1#{model}"
        assert embedder.current()

    monkeypatch.setattr(embedding, "LULL", timedelta(0))
    with StandIn(by_synonyms) as server:
        server.use = use
        use("small")
        yield server


@pytest.fixture
def records(world, elsewhere, endpoint):
    write(elsewhere.agent, "their dog")
    write_all(world.agent, draft("my dog"), draft("my car"), draft("his dog", subject="bob"))


def run_jobs():
    ROUTINES["records.index"].run()
    drain()


def progress(world):
    status = world.agent.read("/status")
    return status["embedder"], status["unindexed"]


def test_words_work_at_once_and_meaning_after_the_job(world, endpoint, records):
    assert "my dog" not in sent_to(endpoint)
    assert progress(world) == ("small", 3)
    assert (found(world.agent, "dog"), found(world.agent, "puppy")) == (["my dog"], [])
    run_jobs()
    assert progress(world) == ("small", 0)
    (hit,) = ask(world.agent, "search", query="puppy")
    assert hit["text"] == "my dog"
    assert hit["explanation"]["meaning"] > 0 == hit["explanation"]["words"]


def test_a_new_embedder_indexes_again_and_shows_progress(world, endpoint, records):
    run_jobs()
    assert found(world.agent, "puppy") == ["my dog"]
    endpoint.use("large")
    assert progress(world) == ("large", 3)
    assert '<progress value="0" max="3">' in world.viewer.browser.get(world.url("memory")).text
    assert found(world.agent, "dog") == ["my dog"]
    run_jobs()
    assert progress(world) == ("large", 0)
    assert "<progress" not in world.viewer.browser.get(world.url("memory")).text
    assert found(world.agent, "hound") == ["my dog"]


def test_a_failing_endpoint_leaves_words_working_and_the_job_waiting(world, endpoint, records):
    endpoint.answer = lambda call: 500
    run_jobs()
    run_jobs()
    assert world.agent.read("/status").items() >= {"unindexed": 3, "jobs_waiting": 1}.items()
    assert found(world.agent, "dog") == ["my dog"]


def test_no_credential_reaches_the_endpoint(world, endpoint):
    write(world.agent, f"my dog {TOKEN}")
    run_jobs()
    found(world.agent, TOKEN)
    assert TOKEN not in sent_to(endpoint)


def test_with_no_embedder_nothing_waits_and_the_page_says_so(world):
    write(world.agent, "my dog")
    assert progress(world) == (None, 0)
    assert "words alone" in world.viewer.browser.get(world.url("memory")).text


def test_it_waits_for_a_lull_in_writing_but_not_for_long(world, records, monkeypatch):
    monkeypatch.setattr(embedding, "LULL", timedelta(hours=1))
    monkeypatch.setattr(embedding, "LONGEST_WAIT", timedelta(hours=1))
    run_jobs()
    assert world.agent.read("/status")["unindexed"] == 3
    monkeypatch.setattr(embedding, "LONGEST_WAIT", timedelta(0))
    run_jobs()
    assert world.agent.read("/status")["unindexed"] == 0
