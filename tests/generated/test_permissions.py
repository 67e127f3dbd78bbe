"""Every route and method, by every kind of caller, against the table in routes.py."""

import re
from collections import defaultdict

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import URLResolver, get_resolver, resolve, reverse

from audit.models import Event
from tests.generated.callers import ANYONE, AT_HOME, FOREIGN
from tests.generated.isolation import rolled_back
from tests.generated.routes import ACCOUNT_PAGES, LINES
from tests.generated.scene import TELLTALE

pytestmark = [pytest.mark.django_db, pytest.mark.one_database]

METHODS = {"GET", "POST", "PUT", "PATCH", "DELETE"}


def routes_in(patterns, prefix=""):
    for each in patterns:
        if isinstance(each, URLResolver):
            yield from routes_in(each.url_patterns, prefix + str(each.pattern))
        else:
            yield prefix + str(each.pattern)


def lines_by_route():
    found = defaultdict(list)
    for line in LINES:
        found[resolve(line.path).route].append(line)
    return found


def send(scene, name, line):
    """The reply, its text, and whether a refusal logged an event."""
    client = scene.client(name, is_api=line.is_api)
    path, body = scene.filled(line.path), scene.filled(line.body)
    options = {"content_type": "application/json"} if line.is_api and line.method != "GET" else {}
    for field, value in body.items():
        if isinstance(value, tuple):
            body[field] = SimpleUploadedFile(*value)
    with rolled_back():
        response = getattr(client, line.method.lower())(path, body, **options)
        text = response.getvalue().decode(errors="replace")
        return response, text, is_refusal(response) and Event.objects.count() != scene.events


def is_refusal(response):
    if response.status_code == 302:
        return response.url.startswith(f"{reverse('sign-in')}?next=")
    return response.status_code in (401, 403, 404)


def names_ours(line):
    return not line.ignores_foreign_ids and re.search(r"\{\w+\}", f"{line.path} {line.body}")


def fault(scene, name, line):
    response, text, has_logged = send(scene, name, line)
    status = response.status_code
    if name in FOREIGN and (TELLTALE in text or scene.world.workspace.id in text):
        return "saw this workspace's data"
    if name in line.allowed:
        is_served = status == line.status if line.status else status < 400
        if not is_served or (is_refusal(response) and not line.status):
            return f"is allowed, but got {status} {gist(text)}"
    elif is_at_home(name, line):
        if status >= 500:
            return f"got {status} at home"
    elif not is_refusal(response):
        return f"must be refused, but got {status} {gist(text)}"
    elif has_logged or TELLTALE in text:
        return "was refused, but something was logged or shown"
    return None


def is_at_home(name, line):
    is_theirs = line.is_api or line.path.startswith("/w/elsewhere/")
    return is_theirs and line.allowed & AT_HOME.get(name, set()) and not names_ours(line)


def gist(text):
    return " ".join(re.sub(r"(?s)^.*<main[^>]*>|<[^>]*>", " ", text).split())[:150]


def test_every_route_is_classified():
    missing = set(routes_in(get_resolver().url_patterns)) - lines_by_route().keys()
    assert not missing, f"Add a line to tests/generated/routes.py for: {sorted(missing)}"


def test_a_route_takes_no_method_that_is_not_classified(scene):
    taken = []
    for lines in lines_by_route().values():
        line = lines[0]
        if line.allowed == ANYONE:
            continue
        # Django's own form views take PUT for POST, so there it is enough to keep strangers out.
        caller = "stranger" if line in ACCOUNT_PAGES else min(line.allowed)
        for method in METHODS - {each.method for each in lines}:
            response, _, _ = send(scene, caller, line._replace(method=method, body={}))
            if response.status_code != 405 and not (caller == "stranger" and is_refusal(response)):
                taken.append(f"{method} {line.path}: {response.status_code}")
    assert not taken, "\n".join(taken)


@pytest.mark.parametrize("line", LINES, ids=str)
def test_only_those_allowed_are_served(scene, line):
    # The schema is slow to build, and what is open to all needs no second opinion.
    attempts = [
        (name, line) for name in (["stranger"] if line.allowed == ANYONE else sorted(ANYONE))
    ]
    if line.is_api:
        # The API has no defence against forged requests, so a browser's session must not count.
        attempts += [("cookie", line)] * (line.allowed != ANYONE)
    elif line not in ACCOUNT_PAGES:
        at_home = line._replace(path=line.path.replace("/w/acme/", "/w/elsewhere/"))
        attempts.append(("foreign_member", at_home))
    faults = [f"{name} {why}" for name, each in attempts if (why := fault(scene, name, each))]
    assert not faults, "\n".join([str(line), *faults])
