"""The pairs are model-labelled."""

import numpy as np
import pytest

from governance.verifiers.base import Candidate, Rival
from governance.verifiers.duplicate import Duplicate, repeats_among
from memory.formats.changes import from_operations
from memory.formats.entries import Kind, Op
from memory.formats.merge import merge
from memory.workspaces.policy import Policy


class SeesNoDifference:
    """The worst embedder for this: to it, all texts mean the same."""

    name = "same"

    def embed(self, texts):
        return np.full((len(texts), 4), 0.5, dtype=np.float32)


def are_grouped(one, other, embedder=None):
    changes = from_operations(Kind.RULEBOOK, (), [{"op": "add", "text": f"- {one}"}])
    candidate = Candidate(
        kind=Kind.RULEBOOK,
        name="rules",
        live=(),
        merged=merge(Kind.RULEBOOK, (), changes),
        policy=Policy(),
        rivals=[Rival("rev_1", [(Op.ADD, "", "", f"- {other}")])],
        embedder=embedder,
    )
    return Duplicate().verify(candidate).alike == ["rev_1"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Always run the tests before committing.", "Before you commit, run the tests."),
        ("Never share a password by e-mail.", "Do not share passwords by e-mail."),
        ("Reply within 2 hours.", "Please reply to the customer within two hours."),
        ("Thank the customer for waiting.", "Always thank customers for waiting."),
    ],
)
def test_paraphrases_are_grouped_on_words_alone(one, other):
    assert are_grouped(one, other)
    assert are_grouped(other, one)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Always share the tracking link.", "Never share the tracking link."),
        ("Offer a voucher for late parcels.", "Do not offer a voucher for late parcels."),
        ("Offer a voucher for late parcels.", "Avoid offering a voucher for late parcels."),
        ("Refund up to $50 at once.", "Refund up to $500 at once."),
        ("Reply within 2 hours.", "Reply within 2 days."),
        ("Run the tests before you commit.", "Run the tests after you commit."),
        ("Send invoices to a@example.com.", "Send invoices to b@example.com."),
        ("Pass complaints on to the billing team.", "Pass complaints on to the legal team."),
        ("Greet new customers politely in French.", "Greet new customers politely in German."),
        ("Copy files from staging to production.", "Copy files from production to staging."),
        ("Flag orders with a total > 100.", "Flag orders with a total < 100."),
        ("Set the offset to -5 degrees.", "Set the offset to 5 degrees."),
        ("Let the manager override the agent.", "Let the agent override the manager."),
        ("Trust the database over the cache.", "Trust the cache over the database."),
        ("Run the tests before you commit.", "Commit before you run the tests."),
        ("Use tabs, not spaces.", "Use spaces, not tabs."),
        ("Enable logging for payments.", "Disable logging for payments."),
        ("总是向客户提供退款。", "不要向客户提供退款。"),
    ],
)
@pytest.mark.parametrize("embedder", [None, SeesNoDifference()])
def test_a_reversal_or_another_number_or_party_never_is(one, other, embedder):
    assert not are_grouped(one, other, embedder)
    assert not are_grouped(other, one, embedder)


def test_an_embedder_finds_paraphrases_with_fewer_words_in_common():
    pair = (
        "Confirm the delivery address prior to shipping.",
        "Double-check the delivery address prior to dispatch.",
    )
    assert not are_grouped(*pair)
    assert are_grouped(*pair, SeesNoDifference())


def test_a_failing_embedder_leaves_the_words():
    class Down:
        name = "down"

        def embed(self, texts):
            raise OSError

    rule, unlike = "Apologise when a parcel is late.", "If delivery of a parcel is late, say sorry."
    assert not are_grouped(rule, unlike, Down())
    assert repeats_among([rule, unlike, rule], Down()) == [(0, 2)]
