"""One person's request, beside other people who are named like them or with them."""

import pytest

from tests.compliance.support import (
    answer,
    bobs,
    checkpoint,
    download,
    exported,
    hers,
    hold,
    identifiers,
    including,
    known_as,
    register,
    start,
    text_of,
)
from tests.records.support import write
from tests.support.world import ok

DIVORCE = "Ann Lee-Weber is going through a divorce."


def cats(agent, text):
    return write(agent, text, subject="cust-cat")


@pytest.mark.parametrize("registered", ["Ann Lee-Weber", "Lee-Weber, Ann"])
def test_a_name_inside_another_persons_waits_for_a_decision(world, registered):
    known_as(world.agent, "cust-bob", registered)
    other, both = cats(world.agent, DIVORCE), cats(world.agent, "Ann Lee-Weber met Ann Lee.")
    assert other["id"] not in exported(world.officer, answer(world.officer, "access"))
    left = answer(world.officer, "erasure")["result"]["left_for_decision"]
    assert other["id"] in [each["id"] for each in left]
    assert text_of(world, other) == DIVORCE
    assert text_of(world, both) == "Ann Lee-Weber met [redacted]."


def test_their_name_in_the_data_of_someone_with_a_longer_one_waits_too(world):
    known_as(world.agent, "cust-bob", "Ann Lee-Weber")
    record = bobs(world.agent, text := "Ann Lee moved her insulin delivery.")
    assert record["id"] not in exported(world.officer, answer(world.officer, "access"))
    left = answer(world.officer, "erasure")["result"]["left_for_decision"]
    assert [each["id"] for each in left] == [record["id"]]
    assert text_of(world, record) == text


def test_an_accepted_first_name_is_not_taken_where_it_may_be_anothers(world):
    known_as(world.agent, "cust-marta", "Marta Ruiz")
    known_as(world.agent, "cust-bob", "Marta Ortega")
    kept = [
        bobs(world.agent, "Marta wants a glucose meter."),
        cats(world.agent, "Marta Ortega rang. Marta will pay cash."),
    ]
    before = [text_of(world, each) for each in kept]
    cut = [bobs(world.agent, "Marta Ruiz came by."), cats(world.agent, "Marta came by.")]
    offer = identifiers(world.officer, register(world.officer, "erasure", "cust-marta"))["Marta"]
    done = answer(world.officer, "erasure", "cust-marta", choices=including(offer))
    assert {each["id"] for each in done["result"]["left_for_decision"]} == {e["id"] for e in kept}
    assert [text_of(world, each) for each in kept] == before
    assert [text_of(world, each) for each in cut] == ["[redacted] came by."] * 2


@pytest.mark.parametrize("accepts", [False, True])
def test_checkpoints_are_searched_for_a_first_name_only_once_it_is_accepted(world, accepts):
    known_as(world.agent, "cust-marta", "Marta Ruiz")
    cats(world.agent, "Marta came by.")
    saved = checkpoint(world.agent, start(world.agent, "cust-bob"), b"Ask Marta.")
    offer = identifiers(world.officer, register(world.officer, "erasure", "cust-marta"))["Marta"]
    done = answer(
        world.officer, "erasure", "cust-marta", choices=including(offer) if accepts else {}
    )
    assert world.agent.get(f"/checkpoints/{saved['id']}").status_code == (404 if accepts else 200)
    assert [e["matches"] for e in done["result"]["searched_for"]][-1] == (2 if accepts else 1)


def test_an_officer_can_say_that_it_is_theirs_all_the_same(world):
    known_as(world.agent, "cust-bob", "Ann Lee-Weber")
    record = bobs(world.agent, DIVORCE)
    answer(world.officer, "erasure", choices=including(record))
    assert "Ann Lee" not in text_of(world, record)


def test_a_first_name_is_masked_along_with_the_full_name(world):
    known_as(world.agent, "cust-bob", "O'Brien, Siobhán")
    hers(world.agent, "Ann rides with Siobhán O'Brien. Siobhán has epilepsy.")
    [item] = [
        e for e in exported(world.officer, answer(world.officer, "access")).values() if "text" in e
    ]
    assert item["text"] == "Ann rides with [another person]. [another person] has epilepsy."


def test_it_is_masked_wherever_in_the_item_the_full_name_stands(world):
    known_as(world.agent, "cust-bob", "Henrik Dalgaard")
    other = cats(world.agent, "Henrik Dalgaard is ill. Henrik gave his keys to Ann Lee.")
    own = hers(world.agent, "I paid for Henrik Dalgaard.", metadata={"why": "Henrik has no job"})
    sent = exported(world.officer, answer(world.officer, "access"))
    assert sent[other["id"]]["text"] == "[another person] gave his keys to Ann Lee."
    assert sent[own["id"]]["metadata"] == {"why": "[another person] has no job"}


@pytest.mark.parametrize("has_data", [False, True])
def test_a_receipt_says_when_it_covered_only_mentions(world, has_data):
    bobs(world.agent, "Ann Lee saw it all.")
    if has_data:
        hers(world.agent, "I like tea.")
    receipt = download(world.officer, answer(world.officer, "erasure"))["receipt.html"]
    assert (b"only mentions were covered" in receipt) != has_data


def test_what_a_hold_on_someone_else_keeps_is_said_before_and_after(world):
    record = bobs(world.agent, "Ann Lee saw it all.")
    ok(hold(world.officer, "cust-bob"))
    request, browser = register(world.officer, "erasure"), world.officer.browser
    identifiers(world.officer, request)
    preview = browser.get(world.url("request-preview", request["id"]), {"show": "all"})
    assert "1 item will not be erased" in preview.text
    done = answer(world.officer, "erasure")
    assert done["result"]["held"] == [{"id": record["id"], "type": "record"}]
    assert b"kept 1 item from being erased" in download(world.officer, done)["receipt.html"]
    lifted = browser.post(world.url("holds"), {"subject": "cust-bob", "lift": "yes"}, follow=True)
    assert done["reference"] in lifted.text
    assert "redact them from that receipt" in lifted.text


def test_the_receipt_does_not_call_undecided_what_was_only_in_their_own_data(world):
    hers(world.agent, "Call 0161 496 0000 or write to lee@home-mail.com.")
    bobs(world.agent, "She is at lee@home-mail.com.")
    request = register(world.officer, "erasure")
    offer = identifiers(world.officer, request)["lee@home-mail.com"]
    searched = answer(world.officer, "erasure", choices=including(offer))["result"]["searched_for"]
    assert {e["kind"]: e["used"] for e in searched if e["from"].startswith("their own")} == {
        "e-mail address": "everywhere",
        "phone or other long number": "found only in their own data",
    }


def test_the_name_that_an_address_spells_is_offered(world):
    record = bobs(world.agent, "Maja Lindqvist is at maja.lindqvist@firma.se")
    request = register(world.officer, "erasure", "maja.lindqvist@firma.se")
    offer = identifiers(world.officer, request)["Maja Lindqvist"]
    answer(world.officer, "erasure", "maja.lindqvist@firma.se", choices=including(offer))
    assert text_of(world, record) == "[redacted] is at [redacted]"
