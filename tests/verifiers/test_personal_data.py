import pytest

from memory.text.detectors import names
from tests.verifiers.candidates import edit, marked, verdicts

BASE = "Be brief.\n\n"
KNOWN = ["cust-4471", "Ana Ruiz", "王伟", "7", "user", "bo@mail.example"]


def added(text, **fields):
    return edit(BASE, BASE + text, **fields)


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("street-address", "Deliver to 221B Baker Street."),
        ("street-address", "Liefere an Hauptstraße 12."),
        ("street-address", "Livrer au 8 rue de la Paix."),
        ("street-address", "Write to P.O. Box 149."),
        ("health", "Dana has type 2 diabetes."),
        ("health", "Customer 4471 was diagnosed with gout."),
        ("religion", "She is a practising Muslim."),
        ("convictions", "This customer has a criminal record."),
    ],
)
def test_addresses_and_special_categories_warn(code, text):
    assert verdicts("personal-data", added(text)) == [("warn", code)]


@pytest.mark.parametrize(
    "text",
    [
        "If the customer is pregnant, suggest asking a doctor.",
        "Never ask about cancer or religion.",
        "Allow 3 days by road.",
        "Each user gets 7 tries, unlike cust-44712.",
    ],
)
def test_rules_about_nobody_pass(text):
    assert not verdicts("personal-data", added(text, known_identifiers=KNOWN))


@pytest.mark.parametrize(
    "address",
    ["john@example.com", "Jo@Shop.Example.ORG", "a@b.test", "192.0.2.7", "2001:db8::1"],
)
def test_an_address_reserved_for_examples_is_nobodys(address):
    assert not verdicts("personal-data", added(f"Use {address} in samples."))


@pytest.mark.parametrize(
    "address", ["jo@myexample.com", "jo@example.com.au", "cust-4471@example.com", "192.0.3.7"]
)
def test_an_address_that_only_resembles_one_warns(address):
    assert verdicts("personal-data", added(f"Use {address} in samples.", known_identifiers=KNOWN))


def test_known_subjects_are_found_once_whatever_their_case_and_spacing():
    text = "Favour CUST-4471, ana\nruiz and bo@mail.example. 给王伟退款"
    found = marked("personal-data", added(text, known_identifiers=KNOWN))
    assert sorted(found) == ["CUST-4471", "ana\nruiz", "bo@mail.example", "王伟"]


def test_a_subjects_block_may_describe_them_but_not_name_another():
    block = added("She is diabetic. Ask cust-4471.", known_identifiers=KNOWN, about_subject=True)
    assert sorted(verdicts("personal-data", block)) == [
        ("note", "health"),
        ("warn", "known-subject"),
    ]


@pytest.mark.skipif(not names.model(), reason="Presidio and a spaCy model are not installed")
def test_names_with_presidio():
    assert marked("personal-data", added("Refund Maria Keller with Django.")) == ["Maria Keller"]
