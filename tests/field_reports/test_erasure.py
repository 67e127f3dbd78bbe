"""Faults that people have reported with deleting and exporting someone's data.

Files, logs and a second process are in tests/processes/test_erasure.py.
"""

import csv
import io

import numpy as np
import pytest

from memory.records import embedding
from memory.records.actions.write import write
from memory.records.drafts import RecordDraft
from memory.records.models import Record
from tests.compliance.conftest import ann  # noqa: F401
from tests.compliance.support import answer, bobs, download, exported, hers, start, text_of
from tests.records.support import everything_served, found, relation
from tests.support.tables import contents, holding
from tests.support.world import ok, refusal


def test_nothing_lives_on_in_a_graph_a_history_or_search_results(world):
    for city in ("Leeds", "York"):
        hers(world.agent, f"Lives in {city}.", key="city")
    ok(world.agent.post("/records", relation("Ann Lee", "knows", "Bob", subject="cust-bob")))
    assert "Ann Lee" in everything_served(world.agent, "Ann Lee", "cust-bob")
    answer(world.officer, "erasure")
    assert not holding("Leeds") | holding("York") | holding("Ann Lee")
    assert found(world.agent, "Ann Lee", subject="cust-bob") == []
    assert "Ann Lee" not in everything_served(world.agent, "Bob", "cust-bob")


def test_erasure_follows_derivation_and_mentions(world):
    untagged = ok(world.reviewer.post("/records", {"kind": "episode", "text": "Ann Lee is ill."}))
    summary = bobs(world.agent, "A customer is ill.", kind="summary", derived_from=[untagged["id"]])
    answer(world.officer, "erasure")
    assert (text_of(world, untagged), text_of(world, summary)) == ("[redacted] is ill.", None)


def test_a_slow_embedding_restores_nothing(world):
    hers(world.agent, "I like tea.")
    bobs(world.agent, "Ann Lee likes tea.")

    class Slow:
        name = "slow"

        def embed(self, texts):
            answer(world.officer, "erasure")
            return np.ones((len(texts), 4), np.float32)

    workspace = world.workspace.id
    embedding._embed(Slow(), workspace, embedding._next_batch(Slow(), workspace))
    assert list(Record.objects.values_list("text", "vector")) == [("[redacted] likes tea.", None)]


def test_what_does_not_mention_the_subject_stays_byte_identical(world, elsewhere, rules):
    bobs(world.agent, "The Annual Leeds fair, joann@example.org.", key="fair")
    start(world.agent, "cust-bob", query="fair")
    hers(elsewhere.agent, "Ann Lee, of another workspace.")
    apps = ("records", "runs", "documents", "proposals")
    before = {table: rows for table, rows in contents().items() if table.startswith(apps)}
    hers(world.agent, "I like tea.")
    answer(world.officer, "erasure")
    after = contents()
    for table, rows in before.items():
        assert [row for row in after[table] if row in rows] == rows, table


@pytest.mark.parametrize("subject", ["", " ", None])
def test_an_empty_selector_is_refused(world, subject):
    refusal(world.officer.post("/subject-requests", {"type": "erasure", "subject": subject}), 400)


def test_a_wildcard_is_no_selector(world):
    record = bobs(world.agent, "100% *sure*.")
    for subject in ("*", "%"):
        answer(world.officer, "erasure", subject)
    assert text_of(world, record) == "100% *sure*."


def test_an_export_matches_the_database_at_10000_rows(world):
    said = RecordDraft(kind="episode", text="Tea.", subject="cust-ann")
    write(world.agent.actor, world.agent.holder, [said] * 10_000)
    request = answer(world.officer, "access")
    assert exported(world.officer, request).keys() == {*Record.objects.values_list("id", flat=True)}
    files = download(world.officer, request)
    assert len([*csv.DictReader(io.StringIO(files["data.csv"].decode()))]) == 10_000
    assert files["report.html"].count(b"<article>") == request["result"]["count"] == 10_000


@pytest.mark.parametrize(
    ("name", "text", "left"),
    [
        ("王小明", "我昨天见到王小明了。", "我昨天见到[redacted]了。"),
        ("สมชาย", "ฉันพบคุณสมชายเมื่อวาน", "ฉันพบคุณ[redacted]เมื่อวาน"),
        ("محمد", "قلت لمحمد أمس", "قلت ل[redacted] أمس"),
        ("Jürgen Groß", "Grüße an JU\u0308RGEN GROSS.", "Grüße an [redacted]."),
    ],
    ids=["Chinese", "Thai", "Arabic", "German"],
)
def test_erasure_works_outside_english(world, name, text, left):
    ok(world.agent.post("/subjects", {"subject": "cust-ann", "identifiers": [name]}))
    record = bobs(world.agent, text)
    world.document(text=f"- {text}\n")
    assert answer(world.officer, "erasure")["result"]["residue"] == []
    assert text_of(world, record) == left
    assert world.agent.read("/documents/rules")["text"] == f"- {left}\n"
