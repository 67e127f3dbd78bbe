import pytest

from memory.records import index
from tests.records.support import (
    act,
    ask,
    draft,
    expire,
    found,
    in_days,
    relation,
    set_up,
    texts,
    write,
    write_all,
)
from tests.support.world import ok


def test_a_record_is_found_by_its_words_at_once(world):
    assert found(world.agent, "tent") == []
    write_all(world.agent, draft("The tents arrived."), draft("The stove arrived."), draft("Hi."))
    assert found(world.agent, "When did my tent arrive?")[0] == "The tents arrived."
    write(world.agent, "A lantern, too.")
    assert found(world.agent, "lantern") == ["A lantern, too."]
    assert found(world.agent, "canoe") == []


def test_a_search_sees_its_subject_and_what_has_none(world, elsewhere):
    write_all(world.agent, draft("Tent of Ann"), draft("Tent of Bob", subject="bob"))
    write(world.reviewer, "Tent for all", subject=None)
    write(world.other_agent, "Tent of sales")
    write(elsewhere.agent, "Tent elsewhere")
    assert set(found(world.agent, "tent")) == {"Tent of Ann", "Tent for all"}
    assert set(found(world.agent, "tent", subject="bob")) == {"Tent of Bob", "Tent for all"}
    for nobody in (None, "new", "ANN", "ann "):
        assert found(world.agent, "tent", subject=nobody) == ["Tent for all"]
    assert found(world.viewer, "tent", agent="sales") == ["Tent of sales"]
    assert found(elsewhere.agent, "tent") == ["Tent elsewhere"]


def test_kinds_and_limit(world):
    write_all(world.agent, *(draft(f"Tent {n}") for n in range(12)), draft("Tent", key="wish"))
    assert len(found(world.agent, "tent")) == 10
    assert len(found(world.agent, "tent", limit=3)) == 3
    assert found(world.agent, "tent", kinds=["fact", "summary"], limit=1) == ["Tent"]


def test_an_answer_is_found_by_the_question_before_it_in_its_thread(world):
    write_all(
        world.agent,
        draft("Which colour of tent?", thread="a"),
        draft("Red.", thread="b"),
        draft("Blue.", thread="a", subject="bob"),
        draft("Green.", thread="a"),
    )
    assert found(world.agent, "colour") == ["Which colour of tent?", "Green."]
    assert found(world.agent, "colour", subject="bob") == []


def test_a_live_relation_leads_to_records_about_the_linked_entity(world):
    link, _ = write_all(world.agent, relation("Ada", "joined", "Acme"), draft("Acme is in Oslo."))
    assert "Acme is in Oslo." in found(world.agent, "Where is Ada?")
    ok(act(world.agent, "retract", link))
    assert found(world.agent, "Where is Ada?") == []


def test_each_hit_explains_its_score(world):
    write_all(
        world.agent, draft("A tent?", thread="a", metadata={"n": 1}), draft("No.", thread="a")
    )
    first, second = ask(world.agent, "search", query="tent")
    for hit in (first, second):
        assert hit["score"] == pytest.approx(sum(hit["explanation"].values()), abs=1e-5)
    assert first["metadata"] == {"n": 1}
    assert first["explanation"]["words"] > 0 == second["explanation"]["words"]
    assert second["explanation"]["neighbours"] > 0


def test_recency_and_importance_follow_the_approved_ranker(world):
    both = [draft("Tent old", importance=1, occurred_at=in_days(-400)), draft("Tent new")]
    for agent in (world.agent, world.other_agent):
        write_all(agent, *both)
    proposal = world.agent.propose("ranker", kind="setting", text='{"recency": 1}')
    assert found(world.agent, "tent") == ["Tent old", "Tent new"]
    world.approve(proposal)
    assert found(world.agent, "tent") == ["Tent new", "Tent old"]
    assert found(world.other_agent, "tent") == ["Tent old", "Tent new"]


def test_a_ranker_can_switch_neighbours_off(world):
    set_up(world, "ranker", neighbours=0)
    write_all(world.agent, draft("A tent?", thread="a"), draft("No.", thread="a"))
    assert found(world.agent, "tent") == ["A tent?"]


def test_expired_records_are_not_found(world):
    write(world.agent, "Tent gone", expires_at=in_days(-1))
    soon = write(world.agent, "Tent soon", expires_at=in_days(1))
    assert found(world.agent, "tent") == ["Tent soon"]
    expire(soon)
    assert found(world.agent, "tent") == []


def test_a_new_process_ranks_as_one_that_saw_every_write(world):
    for number in range(8):
        write(world.agent, f"Tent {'big ' * number}", thread="a")
        write(world.agent, f"Tent {number}", key="wish")
        warm = ask(world.agent, "search", query="big tent")
    index.forget()
    assert texts(ask(world.agent, "search", query="big tent")) == texts(warm)


@pytest.mark.parametrize(
    "query", ['"', "a AND (b", "%_\\", "*", " ", "🙂", "tent " * 5000], ids=len
)
def test_a_query_has_no_syntax(world, query):
    write(world.agent, "A tent.")
    assert found(world.agent, query) in ([], ["A tent."])
