"""Finding them as they are written, and by what their own records say."""

import pytest

from tests.compliance.support import (
    answer,
    bobs,
    execute,
    hers,
    identifiers,
    including,
    known_as,
    register,
    text_of,
    without,
)
from tests.support.tables import holding

KNOWN = ["Aoife O'Dowd", "Marie-Claire Petit", "René Roux", "Tim Q. Barker", "aoife.d@example.org"]
WRITTEN = {
    "Aoife O&#39;Dowd": "[redacted]",
    "Aoife O\u02bcDowd": "[redacted]",
    "Aoife O''Dowd": "[redacted]",
    "Aoife O\\'Dowd": "[redacted]",
    "Marie Claire Petit": "[redacted]",
    "cv_marie_claire_petit.pdf": "cv_[redacted].pdf",
    "Ren&eacute; Roux": "[redacted]",
    "René&nbsp;Roux": "[redacted]",
    "Rene Roux": "[redacted]",
    "Roux, René": "[redacted]",
    "Tim Q Barker": "[redacted]",
    "invoice_aoife.d@example.org.pdf": "invoice_[redacted].pdf",
}
PHONE, ADDRESS = "+44 7700 900412", "14 Harbour Lane, Whitby"
SISTER = f"My sister is on 07700 900412, at {ADDRESS}."


def test_each_way_of_writing_them_is_erased(world):
    known_as(world.agent, "cust-ann", *KNOWN)
    records = [bobs(world.agent, f"See {written} today.") for written in WRITTEN]
    answer(world.officer, "erasure")
    assert [text_of(world, each) for each in records] == [
        f"See {left} today." for left in WRITTEN.values()
    ]


@pytest.fixture
def repeated(world):
    hers(world.agent, PHONE, key="phone")
    hers(world.agent, ADDRESS, key="address")
    return bobs(world.agent, SISTER)


def test_their_own_details_are_offered_and_count_once_accepted(world, repeated):
    request = register(world.officer, "erasure")
    offers = [identifiers(world.officer, request)[text] for text in (PHONE, ADDRESS)]
    assert [(each["use"], each["matches"]) for each in offers] == [("offered", 2)] * 2

    execute(world.officer, request, choices=including(*offers))

    assert "900412" not in text_of(world, repeated)
    assert not holding("Harbour Lane") | holding("900412")


def test_the_receipt_says_what_was_searched_for_declined_and_left(world, repeated):
    request = register(world.officer, "erasure")
    phone = identifiers(world.officer, request)[PHONE]

    receipt = execute(world.officer, request, choices=without(phone))["result"]

    assert text_of(world, repeated) == SISTER
    searched = {(each["kind"], each["used"]) for each in receipt["searched_for"]}
    assert searched >= {
        ("name", "everywhere"),
        ("e-mail address", "everywhere"),
        ("phone or other long number", "declined"),
        ("address or reference", "left for a decision"),
    }
    assert [each["counts"] for each in receipt["kept"]] == [{"record": 1}]
    assert "Harbour" not in str(receipt)


def test_an_address_that_is_written_nowhere_has_no_matches(world):
    known_as(world.agent, "cust-ann", "nowhere@example.org")
    request = register(world.officer, "erasure")
    assert identifiers(world.officer, request)["nowhere@example.org"]["matches"] == 0

    searched = execute(world.officer, request)["result"]["searched_for"]
    assert {each["matches"] for each in searched if each["kind"] == "e-mail address"} == {0}


def test_an_accepted_offer_is_still_an_agents_word(world):
    rules = f"- Escalate fraud to {PHONE}.\n"
    world.document(text=rules)
    hers(world.other_agent, PHONE, key="phone")
    request = register(world.officer, "erasure")
    execute(world.officer, request, choices=including(identifiers(world.officer, request)[PHONE]))
    assert world.agent.read("/documents/rules")["text"] == rules
