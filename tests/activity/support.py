def page(world, caller=None, **query):
    return (caller or world.viewer).browser.get(world.url("activity"), query)


def read(world, caller=None, **query):
    """The page's sentences, as plain text."""
    sentences = page(world, caller, **query).context["sentences"]
    return [f"{each.actor.text} {each.phrase} {each.target.text}" for each in sentences]
