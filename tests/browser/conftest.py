import pytest

from tests.world import RULES


@pytest.fixture
def team(server):
    return server.team()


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
    page.goto(person.sign_in_url())
    return person
