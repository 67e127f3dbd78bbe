from datetime import timedelta

import pytest
from django.utils import timezone

from governance.proposals.models import Proposal
from governance.proposals.tasks import expire
from tests.support.world import ok, refusal


@pytest.fixture
def proposal(world):
    return world.agent.propose("persona", kind="core", text="Be calm.")


def status_after(world, proposal, days):
    """As if the routine had been running all the while."""
    policy_days = world.workspace.policy.proposal_expiry_days
    since = timezone.now() - timedelta(days=days)
    Proposal.objects.filter(id=proposal["id"]).update(status_since=since)
    expire()
    Proposal.objects.exclude(expires_at=None).update(expires_at=since + timedelta(days=policy_days))
    expire()
    return world.agent.settled(proposal)["status"]


def test_a_neglected_proposal_expires_and_may_be_made_again(world, proposal):
    assert status_after(world, proposal, 29) == "pending"
    assert status_after(world, proposal, 31) == "expired"
    refusal(world.reviewer.decide(proposal), 409)
    assert world.agent.propose("persona", kind="core", text="Be calm.")["id"] != proposal["id"]


def test_policy_sets_the_time(world, proposal):
    world.set_policy(proposal_expiry_days=2)
    assert status_after(world, proposal, 3) == "expired"


def test_a_recent_approval_keeps_it_open(world, proposal):
    ok(world.reviewer.decide(proposal))
    assert status_after(world, proposal, 31) == "pending"


def test_a_recent_comment_keeps_it_open(world, proposal):
    ok(world.reviewer.post(f"/proposals/{proposal['id']}/comments", {"text": "Asking legal."}))
    assert status_after(world, proposal, 31) == "pending"


def test_a_warning_comes_first_even_after_an_outage_and_a_comment_takes_it_back(world, proposal):
    Proposal.objects.update(status_since=timezone.now() - timedelta(days=90))
    expire()
    expire()
    warned = world.agent.settled(proposal)
    assert warned["status"] == "pending"
    assert warned["expires_at"]
    assert "expires in 2" in world.reviewer.browser.get(world.url("queue")).text
    ok(world.reviewer.post(f"/proposals/{proposal['id']}/comments", {"text": "Asking legal."}))
    expire()
    assert world.agent.settled(proposal)["expires_at"] is None
