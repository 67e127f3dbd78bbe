from datetime import timedelta

import pytest
from django.utils import timezone

from governance.proposals.models import Proposal
from governance.proposals.tasks import expire
from tests.world import ok, refusal


@pytest.fixture
def proposal(world):
    return world.agent.propose("persona", kind="core", text="Be calm.")


def status_after(world, proposal, days):
    since = timezone.now() - timedelta(days=days)
    Proposal.objects.filter(id=proposal["id"]).update(status_since=since)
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
