import pytest

from tests.support.world import RULES


@pytest.fixture
def team(server):
    team = server.team()
    # Or the fixtures' own approvals would now and then turn up in the queue.
    team.set_policy(second_review_share=0)
    return team


@pytest.fixture
def agent(team):
    return team.agent()


@pytest.fixture
def rules(team, agent):
    return team.document(agent, text=RULES)


@pytest.fixture
def reviewer(team, page):
    """A reviewer, signed in on ``page``."""
    person = team.person("reviewer")
    person.sign_in(page)
    return person
