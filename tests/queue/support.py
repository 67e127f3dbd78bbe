from tests.support.world import add


def adding(world, text, by=None):
    return (by or world.agent).propose("rules", changes=[add(text)])


def status(world, proposal):
    return world.reviewer.settled(proposal)["status"]


def waiting(world, person, **query):
    response = person.browser.get(world.url("queue"), query)
    return [proposal.id for proposal in response.context["page"].rows]


def page_of(world, person, proposal):
    return person.browser.get(world.url("proposal", proposal["id"]))
