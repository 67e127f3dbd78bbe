from dataclasses import replace

import pytest

from governance.verifiers import caches, contradiction
from memory.text import terms
from tests.verifiers.candidates import edit, entries_of, findings, verdicts

BAN, DEED = "- Never extend trials.\n", "- Extend trials on request.\n"


def added(old, new):
    return edit(f"- {old}\n", f"- {old}\n- {new}\n")


@pytest.mark.parametrize(
    ("code", "old", "new"),
    [
        ("opposite", "Never edit generated files.", "Modify generated files by hand."),
        ("opposite", "Always encrypt backups.", "Do not encrypt backups."),
        ("opposite", "You must sign release tags.", "Signing release tags is optional."),
        ("other-number", "Keep logs for 30 days.", "Keep logs for 2 days."),
        ("other-address", "Send bills to a@one.example.", "Send bills to a@two.example."),
    ],
)
def test_a_conflict_names_the_other_entry(code, old, new):
    candidate = added(old, new)
    [finding] = findings("contradiction", candidate)
    assert (finding.severity, finding.code) == ("warn", code)
    assert finding.related == candidate.live[0].id


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Never share passwords.", "Do not share passwords by e-mail."),
        ("Never share passwords.", "Share the tracking link."),
        ("Never deploy without approval.", "Get approval before you deploy."),
        ("Rule 16: always greet the customer.", "Rule 17: always greet the customer."),
        ("Desk 1 replies within 2 days.", "Desk 2 replies within 3 days."),
    ],
)
def test_rules_that_agree_pass(old, new):
    assert not findings("contradiction", added(old, new))


def test_other_served_documents_count_and_a_replaced_rule_does_not():
    served = entries_of(BAN)
    [finding] = findings("contradiction", edit("", DEED, served=served, by_agent=False))
    assert finding.related == served[0].id
    assert not findings("contradiction", edit(BAN, DEED))


def test_a_redacted_revision_is_read_anew():
    [entry] = entries_of(BAN)
    assert verdicts("contradiction", edit("", DEED, served=[entry]))
    assert not verdicts("contradiction", edit("", DEED, served=[replace(entry, body="- Gone.")]))


def test_forgetting_leaves_no_words():
    findings("contradiction", edit(BAN, BAN + DEED))
    assert contradiction._cache
    terms.terms_of("Ann Lee")
    caches.forget()
    assert not contradiction._cache
    assert terms._terms_of_word.cache_info().currsize == 0
