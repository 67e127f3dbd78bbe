"""What an agent's word, an ordinary word or a short number may not reach by way of a request."""

import pytest

from governance.compliance.after_restore import reapply_ledger
from memory.jobs.runner import drain
from tests.compliance.support import (
    act,
    answer,
    bobs,
    checkpoint,
    current,
    execute,
    exported,
    hers,
    identifiers,
    including,
    items,
    known_as,
    lost_in_a_restore,
    register,
    start,
    text_of,
)
from tests.records.support import found, write
from tests.support.world import entry_with, ok
from tests.workspaces.support import send

RULES = "- Never refund more than $50.\n- Send disputes to Priya Raman.\n- Ask Ann Lee first.\n"


def lock(world, document, words):
    body = {"entry": entry_with(document, words), "locked": True}
    ok(world.admin.post(f"/documents/{document['id']}/lock", body))
    return body["entry"]


def served(world):
    return world.agent.read("/documents/rules")["text"]


@pytest.fixture
def rules(world):
    return world.document(text=RULES)


@pytest.fixture
def bystander(world):
    """Gives a check that Bob's data, which is full of ordinary words, is as it was."""
    said, summary = "I never got the 50 bulbs, not one.", "Bulbs are missing."
    bobs(world.agent, summary, kind="summary", derived_from=[bobs(world.agent, said)["id"]])
    saved = checkpoint(world.agent, start(world.agent, "cust-bob", query="bulbs"), b"never 50")

    def is_untouched():
        texts = found(world.agent, "bulbs", subject="cust-bob")
        state = world.agent.get(f"/checkpoints/{saved['id']}")
        return set(texts) == {said, summary} and state.status_code == 200

    return is_untouched


@pytest.mark.parametrize("is_late", [True, False])
@pytest.mark.parametrize("kind", ["erasure", "restriction", "access"])
def test_ordinary_words_reach_nothing_of_anyone_else(world, rules, bystander, kind, is_late):
    lock(world, rules, "Never")
    own = write(world.agent, "Tea, never coffee.", subject="cust-x")
    request = is_late and register(world.officer, kind, "cust-x")
    known_as(world.other_agent, "cust-x", "never", "not", "50", "refund more")

    done = execute(world.officer, request or register(world.officer, kind, "cust-x"))

    assert done["status"] == "completed"
    assert (served(world), bystander()) == (RULES, True)
    if kind == "access":
        assert list(exported(world.officer, done)) == [own["id"]]
    else:
        assert found(world.agent, "tea", subject="cust-x") == []


def test_a_subject_whose_id_is_a_number_takes_only_what_is_tagged(world, rules, bystander):
    own = write(world.agent, "Tea.", subject="50")
    receipt = answer(world.officer, "erasure", "50")["result"]
    assert (text_of(world, own), served(world), bystander()) == (None, RULES, True)
    assert entry_with(rules, "$50") in {each["id"] for each in receipt["left_for_decision"]}


def test_an_identifier_that_comes_after_the_request_waits_for_the_officer(world):
    mention = bobs(world.agent, "Annie Marlowe rang.")
    first, second = register(world.officer, "access"), register(world.officer, "erasure")
    known_as(world.agent, "cust-ann", "Annie Marlowe")
    late = identifiers(world.officer, first)["Annie Marlowe"]
    assert (late["use"], late["included"], late["matches"]) == ("late", False, 1)

    assert exported(world.officer, execute(world.officer, first)) == {}
    execute(world.officer, second, choices=including(late))
    assert text_of(world, mention) == "[redacted] rang."


def test_new_data_about_them_is_still_caught(world):
    request = register(world.officer, "erasure")
    assert items(world.officer, request) == {}
    own, mention = hers(world.agent, "Tea."), bobs(world.agent, "Ann Lee rang.")
    execute(world.officer, request)
    assert (text_of(world, own), text_of(world, mention)) == (None, "[redacted] rang.")


def test_a_locked_entry_changes_only_if_it_is_chosen(world, rules):
    locked, request = lock(world, rules, "Ann Lee"), register(world.officer, "erasure")
    shown = items(world.officer, request)[locked]
    assert (shown["included"], shown["undecided"]) == (False, "locked")
    with lost_in_a_restore():
        receipt = execute(world.officer, request)["result"]
        assert [each["id"] for each in receipt["left_for_decision"]] == [locked]
        assert served(world) == RULES
    execute(world.officer, request, choices=including(locked))
    assert served(world) == RULES.replace("Ann Lee", "[redacted]")


@pytest.mark.parametrize("kind", ["erasure", "restriction"])
def test_one_agent_cannot_cut_a_name_from_anothers_document(world, rules, kind):
    known_as(world.other_agent, "cust-x", "Priya Raman")
    receipt = answer(world.officer, kind, "cust-x")["result"]
    assert served(world) == RULES
    assert [each["id"] for each in receipt["left_for_decision"]] == [entry_with(rules, "Priya")]


def test_nor_by_making_the_name_a_subjects_id(world, rules):
    write(world.other_agent, "Hello.", subject="Priya Raman")
    answer(world.officer, "erasure", "Priya Raman")
    assert served(world) == RULES


def test_nor_from_the_policy(world):
    world.set_policy(forbidden_patterns=["Western Union"])
    known_as(world.agent, "cust-ann", "Western Union")
    answer(world.officer, "erasure")
    world.workspace.refresh_from_db()
    assert world.workspace.policy.forbidden_patterns == ("Western Union",)


def test_a_name_that_the_officer_gave_counts_everywhere(world, rules):
    lock(world, rules, "Priya")
    known_as(world.officer, "cust-x", "Priya Raman")
    answer(world.officer, "erasure", "cust-x")
    assert served(world) == RULES.replace("Priya Raman", "[redacted]")


def test_choosing_an_item_covers_only_the_words_that_were_seen_in_it(world):
    rules = world.document(text="- Never tell Ann Lee.\n")
    locked, request = lock(world, rules, "Never"), register(world.officer, "erasure")
    items(world.officer, request)
    ok(act(world.officer, request, "execute", choices=including(locked)))
    known_as(world.agent, "cust-ann", "never")
    drain()
    assert served(world) == "- Never tell [redacted].\n"


def test_a_restore_reaches_no_further_than_the_erasure_did(world, rules, bystander):
    lock(world, rules, "Ann Lee")
    own, officer = hers(world.agent, "Tea."), world.officer
    known_as(world.other_agent, "cust-ann", "never", "Priya Raman")
    with lost_in_a_restore():
        answer(officer, "erasure")
    assert reapply_ledger() == 1
    assert (text_of(world, own), served(world), bystander()) == (None, RULES, True)


def test_the_page_asks_before_it_leaves_anything_undecided(world, rules):
    lock(world, rules, "Ann Lee")
    request = register(world.officer, "erasure")
    url = world.url("request-act", request["id"])
    send(world.officer, url, action="execute", sure="yes")
    assert current(world.officer, request)["status"] == "open"
    send(world.officer, url, action="execute", sure="yes", leave_undecided="yes")
    assert current(world.officer, request)["status"] == "running"
