import html
import re

from django.test import Client

from audit.models import Event

HTMX = {"HX-Request": "true"}


def send(caller, url, **form):
    return caller.browser.post(url, form, headers=HTMX)


def secret_in(response):
    return html.unescape(re.search(r'secret">([^<]+)<', response.text)[1])


def status_with(key):
    return Client().get("/api/v1/documents", headers={"Authorization": f"Bearer {key}"}).status_code


def last_event():
    event = Event.objects.latest("id")
    return event.name, event.actor


def assert_only(allowed, world, elsewhere, url, **form):
    """Everybody else is turned away from this form, and nothing happens."""
    others = [getattr(world, role) for role in ("reviewer", "officer", "viewer")]
    refused = [each for each in others if allowed == "admins" or each is not world.reviewer]
    outsider, agent = elsewhere.admin, world.agent
    events = Event.objects.count()
    for member in refused:
        assert send(member, url, **form).status_code in (403, 404)
    assert send(outsider, url, **form).status_code == 404
    assert agent.api.post(url, form).url.startswith("/sign-in")
    assert Event.objects.count() == events
