"""A workspace with one of everybody, who act through the real API."""

from functools import cached_property

from django.test import Client
from django.urls import reverse

from memory.jobs.runner import drain
from memory.workspaces.actions import agents, keys, members, workspaces
from memory.workspaces.actors import Actor, Via

RULES = """\
# Support rules

- Greet the customer by name.
- Refund up to $50 without asking anyone.
- Never share one customer's order with another.
- Give the tracking link rather than a guess at the date.
- Hand over to a person when a customer asks for one.

Keep answers under a hundred words, and end with the next step.
"""

SKILL = """\
---
name: track-parcel
description: Find where a parcel is. Use when a customer asks about a late delivery.
---

Look up the carrier, then tell the customer the last scan.
"""


class Caller:
    """An agent or a person. ``get`` and ``post`` call the API; ``browser`` is signed in."""

    def __init__(self, holder, key):
        self.holder = holder
        self.key = key
        self.api = Client(headers={"Authorization": f"Bearer {key}"})

    @property
    def actor(self):
        if hasattr(self.holder, "user"):
            self.holder.refresh_from_db()
            return Actor.person(self.holder, Via.TOKEN)
        return Actor.of_agent(self.holder)

    @cached_property
    def browser(self):
        client = Client()
        client.force_login(self.holder.user)
        return client

    def get(self, path, **options):
        return self.api.get(f"/api/v1{path}", **options)

    def post(self, path, body=None, **options):
        return self.api.post(f"/api/v1{path}", body or {}, "application/json", **options)

    def read(self, path):
        return ok(self.get(path))

    def propose(self, document, **body):
        """Propose against the live version, run the checks, and give the proposal as it then is."""
        if "kind" not in body and "base_version" not in body:
            body["base_version"] = self.read(f"/documents/{document}")["version"]
        made = ok(self.post("/proposals", {"document": document, "rationale": "Better."} | body))
        return self.settled(made)

    def settled(self, proposal):
        drain()
        return self.read(f"/proposals/{proposal['id']}")

    def decide(self, proposal, decision="approve", **body):
        body = {"decision": decision, "revision": proposal["revision"]} | body
        return self.post(f"/proposals/{proposal['id']}/decisions", body)


class World:
    def __init__(self, name="acme", *, solo=False):
        self.operator = workspaces.create_workspace(None, name, solo=solo)
        self.workspace = self.operator.workspace

    def person(self, name, *roles):
        member = members.add_member(self.operator, f"{name}-{self.workspace.slug}", roles)
        return Caller(member, keys.issue_token(self.operator, member.user_id))

    def new_agent(self, name, **options):
        agent = agents.create_agent(self.operator, name, **options)
        return Caller(agent, keys.issue_key(self.operator, name))

    admin = cached_property(lambda self: self.person("admin", "admin"))
    reviewer = cached_property(lambda self: self.person("reviewer", "reviewer"))
    colleague = cached_property(lambda self: self.person("colleague", "reviewer"))
    officer = cached_property(lambda self: self.person("officer", "compliance"))
    viewer = cached_property(lambda self: self.person("viewer", "viewer"))
    agent = cached_property(lambda self: self.new_agent("support"))
    other_agent = cached_property(lambda self: self.new_agent("sales"))

    def url(self, name, *arguments):
        return reverse(name, args=[self.workspace.slug, *arguments])

    def set_policy(self, **rules):
        workspaces.set_policy(self.operator, rules)

    def approve(self, proposal):
        """Waive its warnings and approve it, with as many people as it takes."""
        reviewers = (self.reviewer, self.colleague, self.admin)
        proposal = self.reviewer.settled(proposal)
        for reviewer in reviewers:
            is_author = proposal["proposer"] == reviewer.holder.user_id and not self.workspace.solo
            if proposal["status"] == "pending" and not is_author:
                proposal = ok(reviewer.decide(proposal, waive=waivers(proposal)))
                if proposal["status"] == "approved":
                    proposal = reviewer.settled(proposal)
        drain()
        return proposal

    def document(self, name="rules", kind="rulebook", *, by=None, **content):
        """A live document, proposed by an agent and approved."""
        content = content if content.keys() & {"text", "files"} else {"text": RULES} | content
        body = {"document": name, "kind": kind, "rationale": "Better."} | content
        applied = self.approve(ok((by or self.agent).post("/proposals", body)))
        assert applied["status"] == "applied", applied
        return self.reviewer.read(f"/documents/{applied['document_id']}")


def waivers(proposal):
    return {each["id"]: "Expected." for each in findings(proposal, "warn")}


def ok(response):
    assert 200 <= response.status_code < 300, (response.status_code, response.content)
    return response.json()


def findings(proposal, severity=None, verifier=None):
    return [
        finding
        for check in proposal["checks"]
        for finding in check["findings"]
        if severity in (None, finding["severity"]) and verifier in (None, check["verifier"])
    ]


def entry_with(document, words):
    return next(entry["id"] for entry in document["entries"] if words in entry["text"])


def add(text, **place):
    return {"op": "add", "text": text} | place


def replace(document, words, text):
    return {"op": "replace", "entry": entry_with(document, words), "text": text}


def edited(proposer, document, words, text):
    """A checked proposal to replace the entry that holds these words."""
    change = replace(document, words, text)
    return proposer.propose(document["id"], base_version=document["version"], changes=[change])


def refusal(response, status):
    """The detail of a problem that has this status."""
    assert response.status_code == status, (response.status_code, response.content)
    assert response["Content-Type"] == "application/problem+json"
    assert response.json()["status"] == status
    return response.json()["detail"]
