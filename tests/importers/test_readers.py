import copy
import csv
import gzip
import io
import json
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from governance.importers.actions.run_import import bring_in
from governance.importers.readers.dates import Dates
from governance.importers.readers.result import Choices
from governance.importers.reports import Target
from memory import limits
from memory.errors import Invalid, TooLarge
from memory.formats.markdown import split
from tests.generated.depth import examples
from tests.generated.mutation import places
from tests.importers.support import agent_file, lines, memory, pending, read

seeded = examples(25)
phrase = st.text("abé漢 ,;|\"'{}[]\\😀", min_size=1, max_size=12).map(lambda text: f"x{text}x")
phrases = st.lists(phrase, min_size=1, max_size=5)
anything = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text("a1/ \n\0\ud800", max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(phrase, inner, max_size=2),
    max_leaves=3,
)
ENTITY = {"type": "entity", "name": "Ada", "entityType": "person", "observations": ["Codes"]}
EDGE = {"type": "relation", "from": "Ada", "to": "Acme", "relationType": "works_at"}
CALL = {"function": {"name": "send_message", "arguments": '{"message": "Hi"}'}}
SAMPLES = {
    "mem0": {
        "results": [memory(1, created_at="2025-01-02", metadata={"a": 1}, agent_id="a")],
        "relations": [{"source": "a", "relationship": "likes", "target": "b"}],
        "scope": {"user_id": "ann"},
    },
    "openmemory": {
        "user": {"user_id": "ann"},
        "categories": [{"id": "c", "name": "tea"}],
        "memories": [{"content": "Hi", "state": "active", "category_ids": ["c"]}],
        "export_meta": {},
    },
    "letta": agent_file(
        [{"label": "human", "value": "Hi", "description": "Who"}],
        messages=[
            {"role": "user", "content": [{"text": "Hi"}]},
            {"role": "assistant", "tool_calls": [CALL]},
        ],
    )
    | {"skills": [{"name": "a", "files": {"SKILL.md": "A"}}]},
    "mcp": [ENTITY | {"observations": ["A", {"text": "B", "timestamp": 1768354862}]}, EDGE],
    "skillbook": {
        "skills": {"a": {"section": "S", "content": "C", "status": "active"}},
        "sections": {},
    },
    "skillbook 2": {"skills": {"a": {"issue": "I", "insight": "J", "active": True}}, "next_id": 1},
    "batch": pending("skills", operations=[{"action": "create", "name": "a", "content": "A"}]),
    "store": [{"namespace": ["a"], "key": "k", "value": {"a": 1}, "updated_at": "2025-01-02"}],
    "log": [
        {"id": 1, "fact": "A", "agent": {"id": "a"}, "meta": {"userId": "u", "validTo": 0}},
        {"id": 1, "fact": "B", "event": "UPDATE", "deleted": False, "invalid_at": "2999-01-01"},
    ],
    "hermes": pending("skills", action="create", name="a", content="A"),
    "records": [
        {"text": "Hi", "key": "k", "subject": "s", "importance": 1, "source": "web", "thread": "t"},
        {"text": "a b c", "relation": {"from": "a", "type": "b", "to": "c"}, "kind": "relation"},
    ],
}
TEXTS = {
    "a.csv": 'Notes\ntext;date;importance\n"Hi; you";13/01/2025 1:02 PM;0,5\n',
    "a.txt": "## S\n[s-00001] helpful=1 harmful=2 :: Hi\n",
    "MEMORY.md": "One\n§\nTwo",
    "a.jsonl": lines(ENTITY, EDGE),
    "a.gz": gzip.compress(lines(memory(1)).encode(), mtime=0),
}


@pytest.mark.parametrize("name", SAMPLES)
@seeded
@given(data=st.data())
def test_any_value_in_any_place_is_imported_or_refused(world, name, data):
    sample = copy.deepcopy(SAMPLES[name])
    holder, key = data.draw(st.sampled_from(list(places(sample))))
    holder[key] = data.draw(anything)
    haul = read("a.json", sample)
    assert haul.formats or haul.files or haul.unreadable
    report = bring_in(world.admin.actor, Target(world.agent.holder), haul, dry_run=True)
    assert all(f"{where}{why}".encode() and why for where, why in report.skipped)


@seeded
@given(phrases, st.sampled_from(",;\t|"), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_records_round_trip(texts, delimiter, encoding):
    rows = [["Memory"], [], ["User ID", "Text"], *(["ann", f"{text}\nx"] for text in texts)]
    csv.writer(table := io.StringIO(), delimiter=delimiter).writerows(rows)
    haul = read("a.csv", table.getvalue().encode(encoding))
    assert [[row.subject, row.text] for row in haul.rows] == rows[3:]
    for content, prefix in (
        (lines(*({"text": text} for text in texts)), ""),
        ({"results": [memory(1, memory=text) for text in texts]}, ""),
        (SAMPLES["openmemory"] | {"memories": [{"content": text} for text in texts]}, ""),
        (lines(ENTITY | {"observations": texts}), "Ada (person): "),
        (agent_file([], messages=[{"role": "user", "content": text} for text in texts]), ""),
    ):
        assert [row.text for row in read("export", content).rows] == [prefix + t for t in texts]


@seeded
@given(phrases)
def test_documents_round_trip(texts):
    def entries(name, content):
        [block] = read(name, content).blocks
        return [entry.body for entry in split(block.found.text)]

    rules = [f"[s-{at:05}] helpful={at} harmful=0 :: {text}" for at, text in enumerate(texts)]
    assert entries("a.txt", "\n".join(rules)) == [f"- {rule}" for rule in rules]
    assert entries("MEMORY.md", "\n§\n".join([*texts, "z"])) == [f"- {t}" for t in [*texts, "z"]]
    skills = {str(at): {"content": text} for at, text in enumerate(texts)}
    assert entries("a", {"skills": skills, "sections": {}}) == [
        f"- [{at}] {text}" for at, text in enumerate(texts)
    ]
    file = agent_file([{"label": f"b{at}", "value": text} for at, text in enumerate(texts)])
    assert [each.found.text for each in read("a", json.dumps(json.dumps(file))).blocks] == texts
    [edit] = read("a", pending("memory", action="add", content=texts[0])).edits
    assert edit.steps[0]["content"] == texts[0]


def test_two_objects_on_one_line_are_both_read_and_a_torn_line_costs_only_itself():
    haul = read("memory.json", f'{json.dumps(ENTITY)}{json.dumps(EDGE)}\n{{"name":\n{lines(EDGE)}')
    assert [row.kind for row in haul.rows] == ["fact", "relation", "relation"]
    assert [each.where for each in haul.unreadable] == ["memory.json, line 2"]


@pytest.mark.parametrize(
    "spelling",
    [
        "2025-01-13",
        "2025/1/13",
        "20250113",
        "13/01/2025",
        "1/13/25",
        "13.01.2025",
        "13-Jan-25",
        "January 13th, 2025",
        "45670",
        "Mon, 13 Jan 2025 00:00:00 GMT",
        "1/13/2025 12:00 AM",
        "2025-01-13 01:00:00 +0100",
        "1736726400",
        "1736726400000",
        "2025年1月13日",
        "2025-01-13 00:00:00 +0000 UTC",
        "2025-01-13 01:00:00.000000000 +0100 CET m=+0.000123",
        "2025-01-13 05:45:00 +0545 +0545",
        "Mon Jan 13 00:00:00 2025",
        "Sun Jan 12 16:00:00 PST 2025",
        "Mon Jan 13 00:00:00 +0000 2025",
        "Mon Jan 13 2025 01:00:00 GMT+0100 (Central European Standard Time)",
        "Sun Jan 12 2025 19:00:00 GMT-0500 (EST)",
        "1/13/2025, 12:00:00\u202fAM",
        "Monday, 13 January 2025 at 2:00 am GMT+2",
        "2025-01-13T01:00+01:00[Europe/Paris]",
        "2025-01-13 00:00:00 UTC",
        "Monday, 13-Jan-25 00:00:00 UTC",
        "/Date(1736726400000)/",
        "1736726400000000",
        "1736726400000000000",
        {"$date": {"$numberLong": "1736726400000"}},
        {"_seconds": 1736726400, "_nanoseconds": 0},
    ],
)
def test_spellings_of_a_date(spelling):
    assert Dates(Choices()).read(spelling) == datetime(2025, 1, 13, tzinfo=UTC)


@pytest.mark.parametrize(
    "words",
    [
        *("March 2025", "10:30", "Friday", "14 March", "12", "1 2 2025", "2025-13-01"),
        *("31/02/2025", "Fri Mar 14 10:00:00 IST 2025", "2025-03-14 10:00 +9900", "1" * 90),
    ],
)
def test_no_part_of_a_date_is_guessed(words):
    with pytest.raises(Invalid):
        Dates(Choices()).read(words)


def test_the_order_of_day_and_month_comes_from_the_file_or_the_person():
    def month(other, **choices):
        haul = read("a.csv", f"text,date\nA,01/02/2025\nB,{other}\n", **choices)
        return haul.rows[0].occurred_at.month if haul.rows else haul.unreadable[0].why

    assert (month("13/02/2025"), month("02/13/2025"), month("", dates="dmy")) == (2, 1, 2)
    assert "day first or month first" in month("03/04/2025")
    with pytest.raises(Invalid, match="not a date"):
        Dates(Choices()).read("soon")


def test_limits(monkeypatch):
    assert "nested" in read("a.json", '{"a":' * 100_000).unreadable[0].why
    deep = '{"text": "A", "b": ' + "[" * 40 + "]" * 40 + "}"
    assert "nested" in read("a.jsonl", deep).unreadable[0].why
    monkeypatch.setattr(limits, "IMPORT_BYTES", limits.MIB)
    monkeypatch.setattr(limits, "IMPORT_ROWS", 10)
    for name, content in (
        ("a.gz", gzip.compress(b" " * 2 * limits.MIB)),
        ("a.csv", "text\n" + "A\n" * 11),
        ("a.jsonl", lines(ENTITY | {"observations": ["A"] * 11})),
    ):
        with pytest.raises(TooLarge, match="at most"):
            read(name, content)


@pytest.mark.parametrize(("name", "content"), [("a.csv", "text,date\n"), ("a", {"results": []})])
def test_an_export_with_no_rows_says_so(name, content):
    assert read(name, content).left_out == [(name, "It holds nothing to import.")]


def test_comment_lines_are_passed_over():
    assert len(read("a.jsonl", f"# Exported\n{lines(EDGE)}\n// More\n{lines(ENTITY)}").rows) == 2


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("graph-schema.json", {"entities": ["person"], "relations": ["works_at"]}),
        ("tone.json", {"note": "Friendly", "value": 1}),
        ("rules.txt", "Always log the date, user, message\n"),
        ("AGENTS.md", "One\n§\nTwo"),
    ],
)
def test_settings_and_rule_files_are_not_taken_for_exports(name, content):
    haul = read(name, content)
    assert (haul.formats, len(haul.files)) == ({}, 1)
