import re
from html import unescape
from urllib.parse import urljoin

from django.test import override_settings

from audit import archive
from audit.models import Event


def page(world, caller=None, **query):
    return (caller or world.viewer).browser.get(world.url("activity"), query)


def read(world, caller=None, **query):
    """The page's sentences, as plain text."""
    return said(page(world, caller, **query))


def said(response):
    sentences = response.context["sentences"]
    return [f"{each.actor.text} {each.phrase} {each.target.text}" for each in sentences]


def search(world, words, caller=None, **filters):
    """As the form does it."""
    browser = (caller or world.viewer).browser
    return browser.post(world.url("activity"), {"q": words} | filters, follow=True)


def follow(world, response, label, caller=None):
    """The page that a link leads to, or None if there is no such link."""
    link = re.search(rf'<a [^>]*href="([^"]*)">{label}\b', response.text)
    address = link and urljoin(world.url("activity"), unescape(link[1]))
    return link and (caller or world.viewer).browser.get(address)


def archive_all(world):
    with override_settings(AUDIT_ARCHIVE_DAYS=0):
        assert archive.archive(world.workspace.id)
    assert not Event.objects.filter(workspace=world.workspace.id).exists()
