import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from governance.compliance.models import SubjectRequest
from governance.compliance.rights import actions, progress, search
from memory.jobs.runner import drain
from tests.compliance.support import (
    act,
    answer,
    bobs,
    checkpoint,
    execute,
    hers,
    items,
    preview,
    register,
    start,
    text_of,
    without,
)
from tests.records.support import work
from tests.support.world import add, edited, entry_with, ok, refusal
from tests.workspaces.support import send


def test_it_finds_what_is_tagged_mentions_and_derives(world, elsewhere):
    tagged = hers(world.agent, "I like tea.")
    mention = bobs(world.agent, "My aunt is on 020 7946 0958.")
    child = bobs(world.agent, "He has an aunt.", derived_from=[mention["id"]])
    grandchild = bobs(world.agent, "He has family.", derived_from=[child["id"]])
    bobs(world.agent, "The Annual Leeds fair.")
    hers(elsewhere.agent, "Ann Lee is here too.")

    found = items(world.officer, register(world.officer, "access"))

    assert {key: item["why"] for key, item in found.items()} == {
        tagged["id"]: "tagged",
        mention["id"]: "mention",
        child["id"]: "derived",
        grandchild["id"]: "derived",
    }


def test_each_identifier_says_who_supplied_it_and_how_much_it_matches(world):
    ok(world.officer.post("/subjects", {"subject": "cust-ann", "identifiers": ["Annie"]}))
    bobs(world.agent, "Annie, or Ann Lee.")
    bobs(world.agent, "ANN LEE again.")
    shown = preview(world.officer, register(world.officer, "access"))["identifiers"]
    uses = {e["text"]: (e["supplied_by"], e["is_self_reported"], e["matches"]) for e in shown}
    assert uses["Ann Lee"] == ("support", True, 2)
    assert uses["Annie"] == ("officer-acme", False, 1)


def test_what_may_be_a_namesake_is_marked(world):
    ok(world.agent.post("/subjects", {"subject": "cust-ann", "identifiers": ["Ann"]}))
    name, address = bobs(world.agent, "Ann Lee called."), bobs(world.agent, "ann@example.org")
    rules = world.document(text="- Ask Ann.\n- Ann Lee pays late.\n")
    found = items(world.officer, register(world.officer, "erasure"))
    marked = {key for key, item in found.items() if item["may_be_namesake"]}
    assert marked == {name["id"], entry_with(rules, "Ask")}
    assert address["id"] in found


def test_an_entry_is_one_item_and_one_choice_covers_its_copies(world):
    rules = world.document(text="- Ann Lee of Leeds audits us.\n- Ann Lee likes tea.\n")
    world.approve(edited(world.agent, rules, "Leeds", "- Ann Lee of York audits us."))
    auditor, request = entry_with(rules, "Leeds"), register(world.officer, "erasure")
    found = items(world.officer, request)
    assert found.keys() == {auditor, entry_with(rules, "tea")}
    assert (
        found[auditor]["excerpt"] == "- Ann Lee of York audits us.\n- Ann Lee of Leeds audits us."
    )

    receipt = execute(world.officer, request, choices=without(auditor))["result"]

    first = world.viewer.read("/documents/rules?version=1")["text"]
    assert first == "- Ann Lee of Leeds audits us.\n- [redacted] likes tea.\n"
    assert receipt["kept"][0]["counts"] == {"approved entry": 2, "proposed entry": 2}
    assert receipt["residue"] == []


def test_what_an_erasure_can_only_take_whole_is_one_item(world):
    block = world.document("notes", "core", subject="cust-ann", text="- Tea.\n- No milk.\n")
    world.agent.propose(block["id"], changes=[add("- Sugar.\n")])
    run = start(world.agent)
    checkpoint(world.agent, run)
    ok(work(world.agent, run, "outcomes", score=1, source="test"))
    found = items(world.officer, register(world.officer, "erasure"))
    assert {key: each["type"] for key, each in found.items()} == {
        block["id"]: "document",
        run["id"]: "run",
    }


def test_leaving_out_an_identifier_leaves_what_only_it_leads_to(world):
    namesake = bobs(world.agent, "Ann Lee is my dentist.")
    derived = bobs(world.agent, "He has a dentist.", derived_from=[namesake["id"]])
    both = bobs(world.agent, "Ann Lee, ann@example.org")
    request = register(world.officer, "erasure")
    name = next(e for e in preview(world.officer, request)["identifiers"] if e["text"] == "Ann Lee")

    receipt = execute(world.officer, request, choices=without(name))["result"]

    assert [text_of(world, each) for each in (namesake, derived, both)] == [
        "Ann Lee is my dentist.",
        "He has a dentist.",
        "Ann Lee, [redacted]",
    ]
    assert (receipt["identifiers_excluded"], receipt["residue"]) == (1, [])


def test_a_chain_is_followed_through_an_item_that_was_first_passed_over(world):
    origin = bobs(world.agent, "Write to ann@example.org.")
    middle = bobs(world.agent, "Ann Lee has mail.", derived_from=[origin["id"]])
    end = bobs(world.agent, "Someone has mail.", derived_from=[middle["id"]])
    name = world.workspace.subjects.get(external_id="cust-ann").identifiers.get(text="Ann Lee")
    answer(world.officer, "erasure", choices=without(name.id))
    assert text_of(world, end) is None


def test_what_arrives_after_the_preview_is_not_missed(world):
    request = register(world.officer, "erasure")
    assert items(world.officer, request) == {}
    late = hers(world.agent, "One more thing."), bobs(world.agent, "Ann Lee left.")
    execute(world.officer, request)
    assert [text_of(world, each) for each in late] == [None, "[redacted] left."]


def test_proposals_that_cite_other_people_cost_the_search_no_query_each(world):
    evidence, request = [bobs(world.agent, "Tea.")["id"]], register(world.officer, "access")

    def queries_after_proposing(name):
        body = {"document": name, "kind": "rulebook", "text": "- Hi.", "rationale": "Tea."}
        ok(world.agent.post("/proposals", body | {"evidence": evidence}))
        with CaptureQueriesContext(connection) as queries:
            actions.preview(world.officer.actor, request["id"])
        return sum("compliance_item" in query["sql"] for query in queries)

    assert queries_after_proposing("one") == queries_after_proposing("two")


def test_an_unknown_choice_is_refused(world):
    request, other = register(world.officer, "erasure"), bobs(world.agent, "Nothing of hers.")
    assert "no item" in refusal(act(world.officer, request, "execute", choices=without(other)), 400)


def test_the_page_leaves_the_search_to_one_job_and_keeps_ticks_across_tabs(world):
    record = bobs(world.agent, "Ann Lee called.")
    url = world.url("request-preview", register(world.officer, "erasure")["id"])
    for _ in range(2):
        assert "Searching" in world.officer.browser.get(url).text
    assert world.officer.read("/status")["jobs_waiting"] == 1
    drain()
    assert "called." in world.officer.browser.get(f"{url}?show=all").text
    send(world.officer, f"{url}?show=namesake", **{f"choice-{record['id']}": "exclude"})
    drain()
    assert "called." in world.officer.browser.get(f"{url}?show=excluded").text


def test_a_search_that_is_overtaken_stores_nothing(world):
    record = bobs(world.agent, "Ann Lee called.")
    request = register(world.officer, "erasure")
    preview(world.officer, request)
    slow = SubjectRequest.objects.get(id=request["id"])
    progress.take_turn(slow)
    ok(act(world.officer, request, "execute", choices=without(record)))
    with pytest.raises(progress.Overtaken):
        search.refresh(slow)
    drain()
    assert text_of(world, record) == "Ann Lee called."
