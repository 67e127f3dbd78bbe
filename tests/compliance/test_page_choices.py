"""Nothing that an officer ticked or typed on a request's page is dropped."""

import json
import re

import pytest

from memory.jobs.runner import drain
from tests.compliance.support import (
    bobs,
    current,
    download,
    execute,
    hers,
    identifiers,
    including,
    known_as,
    preview,
    register,
    text_of,
    without,
)
from tests.records.support import write
from tests.workspaces.support import send


def opened(world, kind):
    request = register(world.officer, kind)
    preview(world.officer, request)
    return world.url("request-act", request["id"]), world.url("request-preview", request["id"])


def test_an_unticked_namesake_stays_so_through_another_form(world):
    namesake = bobs(world.agent, "Ann Lee is my dentist.")
    act, _ = opened(world, "erasure")
    unticked = {f"choice-{namesake['id']}": "exclude"}
    send(world.officer, act, action="identity", note="By phone.", **unticked)
    send(world.officer, act, action="execute", sure="yes")
    drain()
    assert text_of(world, namesake) == "Ann Lee is my dentist."


def test_a_saved_correction_is_shown_again_and_used(world):
    record = hers(world.agent, "Lives in Leeds.")
    act, shown = opened(world, "rectification")
    send(world.officer, act, action="choose", **{f"correct-{record['id']}": "Lives in York."})
    assert "Lives in York.</textarea>" in world.officer.browser.get(f"{shown}?show=all").text
    send(world.officer, act, action="execute")
    drain()
    assert text_of(world, record) == "Lives in York."


def test_a_surname_alone_is_asked_about_only_where_it_stands_alone(world):
    known_as(world.agent, "cust-tw", "Tomasz Wielgosz")
    write(world.agent, "Tomasz lives at 14 Alder Road", subject="cust-tw", key="address")
    full, alone = (
        bobs(world.agent, each) for each in ("Ask Tomasz Wielgosz.", "Mr Wielgosz rang.")
    )
    request = register(world.officer, "erasure", "cust-tw")
    offered = identifiers(world.officer, request)
    assert set(offered) == {"cust-tw", "Tomasz Wielgosz", "14 Alder Road", "Tomasz", "Wielgosz"}

    page = world.officer.browser.get(world.url("request-preview", request["id"]) + "?show=all").text
    assert "Still to decide below: 1 identifier." in page
    assert (page.count('role="radiogroup"'), page.count("Only the marked words go")) == (1, 1)

    execute(world.officer, request, choices=including(offered["Wielgosz"]))
    assert [text_of(world, each) for each in (full, alone)] == [
        "Ask [redacted].",
        "Mr [redacted] rang.",
    ]


@pytest.mark.parametrize("was_chosen", [False, True])
def test_a_marked_word_beside_their_name_is_not_left_without_asking(world, was_chosen):
    gift = bobs(world.agent, "The gift goes to Ann Lee, in room 18.")
    act, shown = opened(world, "erasure")
    choice = f"choice-{gift['id']}"
    if was_chosen:
        send(world.officer, act, action="choose", **{choice: "include"})
    send(world.officer, act, action="identify", note="18")
    send(world.officer, act, action="execute", sure="yes")
    drain()
    assert text_of(world, gift) == "The gift goes to Ann Lee, in room 18."
    page = world.officer.browser.get(f"{shown}?show=undecided").text
    assert "Still to decide below: 1 item." in page
    assert "Where they are outlined, these words stay: “18”." in page
    assert "Only the marked words go" not in page

    send(world.officer, act, action="execute", sure="yes", **{choice: "all"})
    drain()
    assert text_of(world, gift) == "The gift goes to [redacted], in room [redacted]."


@pytest.mark.parametrize(("matches", "is_cut_short"), [(4, False), (30, True)])
def test_every_match_in_a_long_record_is_shown_or_owned_up_to(world, matches, is_cut_short):
    parts = [f"Visit {n}: Ann Lee came. {'It rained all day. ' * 20}" for n in range(matches)]
    bobs(world.agent, "".join(parts))
    _, shown = opened(world, "erasure")
    page = world.officer.browser.get(f"{shown}?show=mention").text
    assert all(f"Visit {n}: <mark" in page for n in range(matches)) != is_cut_short
    assert ("more matches than are shown" in page) == is_cut_short


def test_the_match_to_decide_on_is_shown_however_many_come_before_it(world):
    bobs(
        world.agent, "".join(f"{n}. Ann Lee came. {'Rain. ' * 60}" for n in range(30)) + "Room 77."
    )
    known_as(world.officer, "cust-ann", "77")
    _, shown = opened(world, "erasure")
    assert "Room <mark" in world.officer.browser.get(f"{shown}?show=mention").text


@pytest.fixture
def surname_alone(world):
    known_as(world.agent, "cust-tw", "Tomasz Wielgosz")
    record = bobs(world.agent, "Tomasz Wielgosz rang. Mr Wielgosz was cross.")
    request = register(world.officer, "erasure", "cust-tw")
    return record, request, identifiers(world.officer, request)["Wielgosz"]


@pytest.mark.parametrize("is_declined", [False, True])
def test_a_marked_surname_that_is_not_used_is_said_to_stay(world, surname_alone, is_declined):
    _, request, surname = surname_alone
    choices = {f"choice-{key}": how for key, how in without(surname).items() if is_declined}
    send(world.officer, world.url("request-act", request["id"]), action="choose", **choices)
    preview(world.officer, request)
    page = world.officer.browser.get(world.url("request-preview", request["id"]) + "?show=all").text
    assert "Where they are outlined, these words stay: “Wielgosz”." in page
    assert "Only the marked words go" not in page


def test_the_receipt_owns_up_to_a_surname_that_went_with_a_chosen_item(world, surname_alone):
    record, request, _ = surname_alone
    execute(world.officer, request, choices=including(record))
    assert text_of(world, record) == "[redacted] rang. Mr [redacted] was cross."
    receipt = json.loads(download(world.officer, request)["receipt.json"])
    guessed = [each["used"] for each in receipt["searched_for"] if each["from"] == "their own data"]
    assert guessed == ["their own data, and chosen items"]


@pytest.mark.parametrize("name", ["John Baker", "Greta Price", "Li Young", "Dr Will Long"])
def test_names_that_are_ordinary_words_are_offered_where_they_have_a_capital(world, name):
    first, last = name.split()[-2:]
    known_as(world.agent, "cust-jb", name)
    ill = bobs(world.agent, f"{first} is off work.")
    owes = bobs(world.agent, f"Mx {last} owes the {last.lower()} fund.")
    bobs(world.agent, f"Dr Oakes spoke of {first.lower()} and {last.lower()}.")
    request = register(world.officer, "erasure", "cust-jb")
    page = world.url("request-preview", request["id"]) + "?show=all"
    offered = identifiers(world.officer, request)
    assert set(offered) == {"cust-jb", name, first, last}
    assert "Still to decide below: 2 identifiers." in world.officer.browser.get(page).text

    choices = {f"choice-{key}": how for key, how in including(offered[last]).items()}
    send(world.officer, world.url("request-act", request["id"]), action="choose", **choices)
    preview(world.officer, request)
    assert "below: 1 identifier and 1 item." in world.officer.browser.get(page).text
    execute(world.officer, request, choices=including(owes))
    assert text_of(world, ill) == f"{first} is off work."
    assert text_of(world, owes) == f"Mx [redacted] owes the {last.lower()} fund."
    receipt = json.loads(download(world.officer, request)["receipt.json"])
    assert sum("only_with_a_capital" in each for each in receipt["searched_for"]) == 2
    guessed = {(e["kind"], e["used"]) for e in receipt["searched_for"] if "own" in e["from"]}
    assert guessed == {
        ("name", "left for a decision"),
        ("name", "their own data, and chosen items"),
    }


def test_an_ordinary_first_name_in_their_own_facts_is_offered(world):
    write(world.agent, "John", subject="cust-jb", key="first_name")
    request = register(world.officer, "erasure", "cust-jb")
    assert "John" in identifiers(world.officer, request)


def test_a_word_inside_a_match_that_goes_is_not_left_for_a_decision(world):
    known_as(world.agent, "cust-mk", "Marta Baker", "marta.k@example.com")
    write(world.agent, "Goes by Marta, or Mx Baker.", subject="cust-mk")
    world.document(text="- Email marta.k@example.com, and never phone Marta Baker.\n")
    request = register(world.officer, "erasure", "cust-mk")
    offered = identifiers(world.officer, request)
    execute(world.officer, request, choices=including(offered["Marta"], offered["Baker"]))
    rules = world.agent.read("/documents/rules")["text"]
    assert rules == "- Email [redacted], and never phone [redacted].\n"
    assert json.loads(download(world.officer, request)["receipt.json"])["left_for_decision"] == []


def test_the_same_words_are_marked_apart_where_one_goes_and_one_stays(world):
    known_as(world.agent, "cust-alw", "Ann Lee-Weber")
    write(world.agent, f"{'Rain. ' * 60}Ann Lee-Weber sold it, and Ann Lee lent a pump.")
    _, shown = opened(world, "erasure")
    page = world.officer.browser.get(f"{shown}?show=mention").text
    assert re.search(
        r'<mark class="stays">[^<]*Lee</mark>-Weber sold it, and <mark class="warn"', page
    )
    assert "stays" not in page.partition("sold it")[2].partition("lent a pump")[0]


@pytest.mark.parametrize("surname", ["Brown", "Wielgosz"])
@pytest.mark.parametrize("is_used", [False, True])
def test_a_guessed_surname_is_not_taken_from_another_known_name(world, surname, is_used):
    known_as(world.agent, "cust-m", f"Mark {surname}")
    known_as(world.agent, "cust-l", f"Lucy {surname}")
    both = write(world.agent, f"Lucy {surname} drove Mark. Mr {surname} is well.")
    only_lucy = write(world.agent, f"Lucy {surname} rang.")
    request = register(world.officer, "erasure", "cust-m")
    assert only_lucy["id"] not in {each["id"] for each in preview(world.officer, request)["items"]}
    used = [identifiers(world.officer, request)[surname]] if is_used else []

    execute(world.officer, request, choices=including(both, *used))
    assert text_of(world, both) == f"Lucy {surname} drove [redacted]. Mr [redacted] is well."
    assert text_of(world, only_lucy) == f"Lucy {surname} rang."


def test_a_reversed_name_that_begins_in_another_known_name_waits(world):
    known_as(world.agent, "cust-tl", "Tom Lee")
    contacts = write(world.agent, "Contacts: Tom Lee, Ann (mother).")
    request = execute(world.officer, register(world.officer, "erasure"))
    assert text_of(world, contacts) == "Contacts: Tom Lee, Ann (mother)."
    assert [each["id"] for each in request["result"]["left_for_decision"]] == [contacts["id"]]


def test_an_ordinary_word_does_not_hide_that_a_match_is_in_another_name(world):
    known_as(world.agent, "cust-alw", "Ann Lee-Weber")
    known_as(world.officer, "cust-ann", "Lee", "18")
    write(world.agent, "Ann Lee-Weber is in room 18.")
    _, shown = opened(world, "erasure")
    assert "longer name of another" in world.officer.browser.get(f"{shown}?show=all").text


def test_a_word_that_is_left_out_is_not_marked_as_going(world):
    bobs(world.agent, "Dear Mx Lee, hello.")
    _, shown = opened(world, "erasure")
    assert 'Mx <mark class="stays">Lee' in world.officer.browser.get(f"{shown}?show=all").text


def test_an_entry_is_shown_with_its_document(world):
    world.document("manners", text="- Greet Ann Lee warmly.\n")
    _, shown = opened(world, "erasure")
    assert "In manners · Mentions them" in world.officer.browser.get(f"{shown}?show=all").text


def test_a_restriction_takes_a_record_whole_and_so_asks_nothing_of_its_words(world):
    bobs(world.agent, "The gift goes to Ann Lee, in room 18.")
    known_as(world.officer, "cust-ann", "18")
    request = register(world.officer, "restriction")
    send(world.officer, world.url("request-act", request["id"]), action="execute")
    drain()
    assert current(world.officer, request)["status"] == "completed"


def test_another_id_with_the_same_address_is_pointed_out(world):
    known_as(world.agent, "b-9", "Ann@example.org")
    known_as(world.agent, "namesake", "Ann Lee")
    _, shown = opened(world, "access")
    page = world.officer.browser.get(f"{shown}?show=all").text
    assert "may be the same person" in page
    assert (">b-9<" in page, ">namesake<" in page) == (True, False)
