"""Starting from the person, and not from our id."""

import pytest

from memory.workspaces.models import Subject
from tests.compliance.support import answer, bobs, download, hers, hold, preview, register
from tests.records.support import write
from tests.support.world import ok, refusal
from tests.workspaces.support import send


def search(caller, query):
    found = ok(caller.post("/subjects/search", {"query": query}))["results"]
    return [(each["subject"], each["found_in"]) for each in found]


def registering(world, subject, **body):
    return world.officer.post("/subject-requests", {"type": "erasure", "subject": subject} | body)


@pytest.mark.parametrize(
    "query",
    [
        "cust-ann",
        " ann lee ",
        "Lee, Ann",
        "ANN@example.org",
        "020 7946 0958",
        "A <ann@example.org>",
    ],
)
def test_she_is_found_by_any_identifier(world, query):
    assert search(world.officer, query)[0] == ("cust-ann", "identifiers")


def test_those_who_give_the_words_as_their_own_come_before_those_who_said_them(world):
    bobs(world.agent, "Write to dmitri@example.net about it.")
    write(world.agent, "dmitri@example.net", subject="cus_8841", key="email")
    assert search(world.officer, "dmitri@example.net") == [
        ("cus_8841", "details"),
        ("cust-bob", "records"),
    ]


def test_nobody_is_found_in_another_workspace_or_once_erased(world, elsewhere):
    assert search(elsewhere.officer, "Ann Lee") == []
    answer(world.officer, "erasure")
    assert search(world.officer, "Ann Lee") == []


@pytest.mark.parametrize("typed", ["ann@example.org", "Ann Lee", "CUST-ANN", "ann.lee@example.net"])
def test_an_id_that_resembles_hers_makes_no_second_person(world, typed):
    hers(world.agent, "ann.lee@example.net", key="email")
    assert "This looks like cust-ann" in refusal(registering(world, typed), 409)
    assert Subject.objects.count() == 1
    assert ok(registering(world, typed, new_subject=True))["warnings"]


def test_a_pasted_id_is_hers(world):
    assert ok(registering(world, " cust-ann\n"))["subject"] == "cust-ann"


def test_an_id_that_matches_nobody_is_said_to_before_and_after(world):
    form = {"type": "erasure", "subject": "cus_0000", "received_on": "2025-01-01"}
    assert "Nobody has this id" in send(world.officer, world.url("request-add"), **form).text
    request = register(world.officer, "erasure", "cus_0000")
    assert "No agent has stored anything" in preview(world.officer, request)["warnings"][0]
    assert answer(world.officer, "erasure", "cus_0000")["result"]["matched_nobody"]


def test_her_page_says_what_is_held_and_who_looked(world):
    record = hers(world.agent, "Tea.")
    world.viewer.read(f"/records/{record['id']}")
    ok(hold(world.officer))
    restriction = answer(world.officer, "restriction")

    page = world.officer.browser.get(world.url("person", Subject.objects.get().id)).text

    for words in ("ann@example.org", "1 episode", "A court order.", "Restricted since"):
        assert words in page
    assert restriction["reference"] in page
    assert "viewer-acme" in page.partition("Who looked")[2]


def test_a_case_reference_outlives_the_erasure_and_names_nobody(world):
    assert "must not name" in refusal(registering(world, "cust-ann", reference="Ann Lee 1"), 400)
    earlier = register(world.officer, "access", reference="LEGAL-77")
    done = answer(world.officer, "erasure")
    assert done["reference"].encode() in download(world.officer, done)["receipt.html"]
    assert world.officer.read(f"/subject-requests/{earlier['id']}")["reference"] == "LEGAL-77"
