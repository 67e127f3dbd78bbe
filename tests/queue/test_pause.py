from datetime import timedelta

import pytest
from django.utils import timezone

from governance.proposals.models import Pause, Proposal
from memory.workspaces.models import Agent
from tests.queue.support import adding, waiting
from tests.support.world import ok, refusal


def burst(world, count, start=0):
    return [adding(world, f"- Shelf {n} holds returns.") for n in range(start, start + count)]


def age(days):
    Agent.objects.update(created_at=timezone.now() - timedelta(days=days))
    Proposal.objects.update(created_at=timezone.now() - timedelta(days=2))


@pytest.fixture(autouse=True)
def _policy(world, rules):
    world.set_policy(pause_at_least=3)


def test_a_jump_holds_its_proposals_until_a_reviewer_resumes_it(world):
    age(30)
    first, *_ = burst(world, 3)
    assert waiting(world, world.reviewer) == []
    assert "support is paused" in world.reviewer.browser.get(world.url("queue")).text
    assert "pace jumped" in refusal(world.reviewer.decide(first), 409)
    assert "pace jumped" in str(world.agent.settled(first)["requirements"])

    url = world.url("queue-resume", world.agent.holder.id)
    assert world.viewer.browser.post(url).status_code == 403
    world.reviewer.browser.post(url)
    burst(world, 1, start=3)
    assert ok(world.reviewer.decide(first))["status"] == "applied"


def test_a_new_agent_has_no_pace_to_jump_from(world):
    burst(world, 4)
    assert not Pause.objects.exists()


def test_the_jump_is_measured_against_its_own_pace(world):
    burst(world, 6)
    age(8)
    burst(world, 4, start=6)
    assert not Pause.objects.exists()
    burst(world, 2, start=10)
    assert Pause.objects.get().recent == 5
