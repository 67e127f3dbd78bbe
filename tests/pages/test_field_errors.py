"""A refusal names its field, and the page has a place beside that field to show it."""

import json
from html.parser import HTMLParser

from django.core.files.uploadedfile import SimpleUploadedFile

from memory.web.forms import FIELD_ERRORS
from tests.queue.support import adding
from tests.support.world import ok
from tests.workspaces.support import send


class Places(HTMLParser):
    """Each form's address with the name of each of its controls that is within a ``.field``."""

    def __init__(self, page):
        super().__init__()
        self.found, self.action, self.boxes = set(), "", []
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        given = dict(attrs)
        if tag == "form":
            self.action = given.get("action")
        elif tag in ("div", "fieldset"):
            self.boxes.append("field" in given.get("class", "").split())
        elif "name" in given and any(self.boxes):
            self.found.add((self.action, given["name"]))

    def handle_endtag(self, tag):
        if tag in ("div", "fieldset"):
            self.boxes.pop()


def error_beside(field, person, page, action, **typed):
    assert (action, field) in Places(person.browser.get(page).text).found
    return json.loads(send(person, action, **typed)[FIELD_ERRORS])[field]


def test_reasons_on_a_document(world, rules):
    ids = rules["id"], rules["entries"][0]["id"]
    page, action = world.url("entry", *ids), world.url("entry-revoke", *ids)
    assert "required" in error_beside("reason", world.reviewer, page, action, reason=" ")
    page = world.url("document-sharing", rules["id"])
    assert "required" in error_beside("rationale", world.reviewer, page, page, purpose="retire")


def test_keys(world):
    agent = world.agent.holder.id
    form = world.admin, world.url("agent-settings", agent), world.url("agent-key", agent)
    assert "one line" in error_beside("label", *form, label="a\nb")
    assert "greater" in error_beside("days", *form, days=0)


def test_schedules(world):
    agent = world.agent.holder.id
    urls = world.url("agent-reflection", agent), world.url("agent-reflection-schedule", agent)
    assert "Reflect every" in error_beside("hours", world.admin, *urls, hours=999_999)
    urls = world.url("notifications"), world.url("notifications-save")
    assert "0 to 23" in error_beside("hour", world.admin, *urls, hour=24)


def test_a_hold_on_nobody_names_the_tick_box(world):
    page = world.url("holds")
    error = error_beside("subject", world.officer, page, page, subject="nobody", reason="A suit.")
    assert "tick “No agent has an id for this person”" in error
    assert "new_subject" not in error


def test_a_case_typed_or_imported(world):
    new = world.url("agent-case-new", world.agent.holder.id)
    assert "expects nothing" in error_beside("must_say", world.reviewer, new, new, input="Hi")
    file = SimpleUploadedFile("cases.csv", b"input,must_say\nHi,\n")
    upload = world.url("agent-cases-import", world.agent.holder.id)
    refused = world.reviewer.browser.post(upload, {"file": file})
    assert "expects nothing" in json.loads(refused[FIELD_ERRORS])["file"]


def test_a_review(world, rules):
    made = adding(world, "- Smile.")["id"]
    page, decide = world.url("proposal", made), world.url("proposal-decide", made)
    asked = {"decision": "request_changes", "revision": 1}
    assert "Say what" in error_beside("reason", world.reviewer, page, decide, **asked)
    comment = world.url("proposal-comment", made)
    assert "required" in error_beside("text", world.reviewer, page, comment, text=" ")


def test_matches_and_holds_are_headed_by_name(world):
    ok(world.agent.post("/subjects", {"subject": "cust-ann", "identifiers": ["Ann Quill"]}))
    send(world.officer, world.url("holds"), subject="cust-ann", reason="A suit.")
    found = world.officer.browser.post(world.url("people"), {"q": "Quill"}, follow=True)
    for page in (found, world.officer.browser.get(world.url("holds"))):
        assert ">Ann Quill (cust-ann)</a>" in page.text
