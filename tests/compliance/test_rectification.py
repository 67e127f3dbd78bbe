import pytest

from governance.compliance.rights.corrections import corrected_fields
from memory.records.models import Record
from tests.compliance.support import act, answer, bobs, hers, hold, register
from tests.records.support import ask, found
from tests.support.tables import holding
from tests.support.world import entry_with, ok, refusal


def test_a_record_is_corrected_in_place(world):
    record = hers(world.agent, "Lives in Leeds.", key="city")
    assert found(world.agent, "Leeds", subject="cust-ann")
    done = answer(world.officer, "rectification", corrections={record["id"]: "Lives in York."})
    assert done["result"] == {"corrected": 1, "proposals": []}
    assert found(world.agent, "York", subject="cust-ann") == ["Lives in York."]
    assert found(world.agent, "Leeds", subject="cust-ann") == []
    assert not holding("Leeds")


def test_an_entry_is_corrected_only_through_the_gate(world):
    rules = world.document(text="- Ann Lee lives in Leeds.\n")
    corrections = {entry_with(rules, "Leeds"): "- Ann Lee lives in York."}
    (id,) = answer(world.officer, "rectification", corrections=corrections)["result"]["proposals"]
    assert "Leeds" in world.agent.read("/documents/rules")["text"]
    world.approve({"id": id})
    assert "York" in world.agent.read("/documents/rules")["text"]


def test_what_cannot_be_corrected_is_refused(world):
    own, other = hers(world.agent, "Leeds."), bobs(world.agent, "Hull.")
    request = register(world.officer, "rectification")
    for corrections in ({}, {own["id"]: " "}, {other["id"]: "York."}):
        refusal(act(world.officer, request, "execute", corrections=corrections), 400)
    fix = {own["id"]: "York."}
    refusal(act(world.officer, register(world.officer, "access"), "execute", corrections=fix), 400)
    ok(hold(world.officer))
    assert "legal hold" in refusal(act(world.officer, request, "execute", corrections=fix), 409)


def test_a_relation_and_metadata_follow_the_text(world):
    ends = {"from": "Ann", "type": "lives in", "to": "Bristol"}
    record = hers(world.agent, "Ann lives in Bristol.", relation=ends, metadata={"at": "Bristol"})
    answer(world.officer, "rectification", corrections={record["id"]: "Ann lives in Bath."})
    [now] = ask(world.agent, "relations", entity="Ann", subject="cust-ann")
    assert (now["relation"], now["metadata"]) == (ends | {"to": "Bath"}, {"at": "Bath"})
    assert not holding("Bristol")


@pytest.mark.parametrize(
    ("text", "relation"),
    [
        ("Ann lives in Bath Spa.", ("Ann", "lives in", "Bath Spa")),
        ("Anne lives in York.", ("Anne", "lives in", "York")),
        ("Ann works in Bristol.", ("Ann", "works in", "Bristol")),
        ("She has no fixed address.", ("", "", "")),
    ],
)
def test_what_becomes_of_a_relation(text, relation):
    record = Record(text="Ann lives in Bristol.", head="Ann", predicate="lives in", tail="Bristol")
    values, _ = corrected_fields(record, text)
    now = [values.get(name, getattr(record, name)) for name in ("head", "predicate", "tail")]
    assert tuple(now) == relation
