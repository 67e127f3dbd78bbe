import pytest

from governance.proposals.models import SecondReview
from tests.queue.support import adding, page_of, status
from tests.support.world import ok


def decided(world, decision):
    world.set_policy(second_review_share=1)
    proposal = adding(world, "- Spell out dates.")
    return ok(world.reviewer.decide(proposal, decision, reason="My private view."))


def offered(world, person):
    return list(person.browser.get(world.url("queue")).context["second_reviews"])


@pytest.fixture(autouse=True)
def _none_yet(rules):
    SecondReview.objects.all().delete()


@pytest.mark.parametrize(("decision", "end"), [("approve", "applied"), ("reject", "rejected")])
def test_it_is_blind_and_delays_nothing(world, decision, end):
    proposal = decided(world, decision)
    assert proposal["status"] == end
    assert offered(world, world.reviewer) == offered(world, world.viewer) == []
    [review] = offered(world, world.colleague)
    url = world.url("queue-second-review", review.id)
    page = world.colleague.browser.get(url).text
    assert "Spell out dates." in page
    assert not any(tell in page for tell in ("reviewer-acme", "My private view.", proposal["id"]))
    assert world.reviewer.browser.post(url, {"answer": "approve"}).status_code == 404

    world.colleague.browser.post(url, {"answer": "reject", "reason": "Needless."})
    review.refresh_from_db()
    assert review.agrees == (decision == "reject")
    assert status(world, proposal) == end
    assert "would have rejected" in page_of(world, world.reviewer, proposal).text


def test_someone_who_has_seen_the_outcome_is_not_asked(world):
    page_of(world, world.colleague, decided(world, "approve"))
    assert offered(world, world.colleague) == []
    assert len(offered(world, world.admin)) == 1


def test_nor_is_someone_whose_open_page_showed_it(world):
    world.set_policy(second_review_share=1)
    proposal = adding(world, "- Spell out dates.")
    page_of(world, world.colleague, proposal)
    ok(world.reviewer.decide(proposal))
    poll = world.url("proposal-poll", proposal["id"])
    assert "Applied" in world.colleague.browser.get(poll, {"revision": 1}).text
    assert offered(world, world.colleague) == []


def test_the_tab_counts_it_as_the_badge_does(world):
    decided(world, "approve")
    page = world.colleague.browser.get(world.url("queue")).text
    assert '1<span class="sr-only"> waiting for you' in page
    assert 'Waiting for me <span class="count">1<' in page
    assert "Nothing is waiting" not in page


def test_a_share_of_nothing_samples_nothing(world):
    world.set_policy(second_review_share=0)
    world.approve(adding(world, "- Spell out dates."))
    assert not SecondReview.objects.exists()
