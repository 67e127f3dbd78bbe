"""A workspace on a running server, and its people and agents, who call it over HTTP."""

import secrets
from functools import cached_property
from typing import Any

import httpx

from tests.support.forms import use_sign_in_link
from tests.support.installation import Installation, wait_for

Json = dict[str, Any]


class LiveCaller:
    """Has the methods of tests.support.world.Caller. Several threads may use one."""

    def __init__(self, team: "Team", name: str, id: str, key: str) -> None:
        self.team, self.name, self.id, self.key = team, name, id, key

    def request(
        self, method: str, path: str, headers: dict[str, str] | None = None, **options: Any
    ) -> httpx.Response:
        server = self.team.server
        headers = {"Authorization": f"Bearer {self.key}"} | (headers or {})
        return server.http.request(method, f"{server.url}/api/v1{path}", headers=headers, **options)

    def get(self, path: str, **options: Any) -> httpx.Response:
        return self.request("GET", path, **options)

    def post(self, path: str, body: Json | None = None, **options: Any) -> httpx.Response:
        return self.request("POST", path, json=body or {}, **options)

    def read(self, path: str) -> Json:
        return _ok(self.get(path))

    def submit(self, document: str, **body: Any) -> Json:
        """Propose against the live version, without waiting for the checks."""
        if "kind" not in body and "base_version" not in body:
            body["base_version"] = self.read(f"/documents/{document}")["version"]
        return _ok(self.post("/proposals", {"document": document, "rationale": "Better."} | body))

    def propose(self, document: str, **body: Any) -> Json:
        return self.settled(self.submit(document, **body))

    def settled(self, proposal: Json) -> Json:
        """The proposal, once no job has more to do with it."""

        def at_rest() -> Json | None:
            now = self.read(f"/proposals/{proposal['id']}")
            return None if now["status"] in ("checking", "approved") else now

        return wait_for(at_rest, f"the checks of {proposal['id']}")

    def decide(self, proposal: Json, decision: str = "approve", **body: Any) -> httpx.Response:
        body = {"decision": decision, "revision": proposal["revision"]} | body
        return self.post(f"/proposals/{proposal['id']}/decisions", body)

    def sign_in_url(self) -> str:
        """A new link that signs this person in, once."""
        return str(self.team.server.operate("sign_in_url", self.team.slug, self.name))

    def sign_in(self, browser: Any) -> Any:
        return use_sign_in_link(browser, self.sign_in_url())


class Team:
    def __init__(self, server: Installation, solo: bool = False) -> None:
        self.server = server
        self.slug: str = server.operate("workspace", f"team-{secrets.token_hex(4)}", solo)
        #: Where its pages are.
        self.url = f"{server.url}/w/{self.slug}/"

    def person(self, *roles: str) -> LiveCaller:
        name = f"{roles[0]}-{secrets.token_hex(4)}"
        return LiveCaller(self, name, *self.server.operate("person", self.slug, name, roles))

    def agent(self, name: str = "support", *, single_user: bool = False) -> LiveCaller:
        return LiveCaller(self, name, *self.server.operate("agent", self.slug, name, single_user))

    def set_policy(self, **rules: object) -> None:
        self.server.operate("policy", self.slug, rules)

    @cached_property
    def reviewers(self) -> list[LiveCaller]:
        return [self.person("reviewer"), self.person("reviewer")]

    def approve(self, proposal: Json) -> Json:
        """Waive its warnings and approve it, with as many people as it takes."""
        for reviewer in self.reviewers:
            proposal = reviewer.settled(proposal)
            if proposal["status"] == "pending":
                found = [each for check in proposal["checks"] for each in check["findings"]]
                waive = {each["id"]: "Expected." for each in found if each["severity"] == "warn"}
                _ok(reviewer.decide(proposal, waive=waive))
        return self.reviewers[0].settled(proposal)

    def document(
        self, by: LiveCaller, name: str = "rules", kind: str = "rulebook", **content: Any
    ) -> Json:
        """A live document, from ``text`` or ``files``."""
        applied = self.approve(by.submit(name, kind=kind, **content))
        assert applied["status"] == "applied", applied["status"]
        return by.read(f"/documents/{applied['document_id']}")


def _ok(response: httpx.Response) -> Json:
    assert response.is_success, (response.status_code, response.text)
    reply: Json = response.json()
    return reply
