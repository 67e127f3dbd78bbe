"""Agents, reviewers and compliance officers, who note in the journal all that they are told."""

import time
from dataclasses import dataclass, field, replace
from random import Random
from threading import Event
from typing import Any

import httpx

from tests.faults.journal import MARKER, Call, Journal, Told, new_marker
from tests.faults.sites import Site
from tests.support.team import Json, LiveCaller

#: The chance that a client stops at a failure, and so never learns what became of its request.
GIVES_UP = 0.1
MOST_OPEN_PROPOSALS = 8
SUBJECTS_AT_ONCE = 4


@dataclass
class Office:
    """What the clients of one workspace share."""

    site: Site
    journal: Journal
    stopping: Event
    #: Subjects whom agents talk to, and those who have asked to be erased.
    present: list[str] = field(default_factory=list)
    #: Agents go on talking to these, whose erasure is under way.
    leaving: list[str] = field(default_factory=list)
    gone: list[str] = field(default_factory=list)
    documents: list[str] = field(default_factory=list)


class Client:
    #: How often each of its methods is chosen.
    habits: dict[str, int]

    def __init__(self, office: Office, caller: LiveCaller, seed: str) -> None:
        self.office, self.caller, self.random = office, caller, Random(seed)
        self.journal = office.journal
        self.done: list[Call] = []

    def work(self) -> None:
        while not self.office.stopping.wait(self.random.uniform(0, 0.2)):
            (habit,) = self.random.choices(list(self.habits), list(self.habits.values()))
            getattr(self, habit)()

    def idle(self) -> None:
        self.office.stopping.wait(1)

    def replay(self) -> None:
        """As a client would whose answer was lost on the way, perhaps long ago."""
        if self.done:
            first = self.random.choice(self.done)
            self._send(replace(first, replays=first, told=Told.UNKNOWN, reply={}, failures=0))

    def read(self, action: str, path: str, body: Json | None = None, **notes: Any) -> Json:
        return self._send(Call(action, self.caller.id, path, body, **notes))

    def write(self, action: str, path: str, body: Json, **notes: Any) -> Json:
        return self.read(action, path, body, key=f"{self.random.getrandbits(96):x}", **notes)

    def marker(self) -> str:
        return new_marker(self.random)

    def _send(self, call: Call) -> Json:
        """The reply, which is empty unless the call was acknowledged."""
        call.began = time.monotonic()
        while not self._attempt(call) and not self.office.stopping.wait(0.1):
            pass
        call.ended = time.monotonic()
        self.journal.calls.append(call)
        if call.told is not Told.ACKNOWLEDGED:
            return {}
        if call.key and not call.replays:
            self.done.append(call)
            self.journal.writes += 1
        return call.reply

    def _attempt(self, call: Call) -> bool:
        """Whether that was the last. Any web process will do, as behind a load balancer."""
        site = self.office.site
        up = [each for each in site.webs if each.was_up]
        if not up:
            return False
        try:
            response = site.http.request(
                "GET" if call.body is None else "POST",
                f"{self.random.choice(up).url}/api/v1{call.path}",
                json=call.body,
                headers={"Authorization": f"Bearer {self.caller.key}"}
                | ({"Idempotency-Key": call.key} if call.key else {}),
            )
        except httpx.ConnectError:
            return False
        except httpx.TransportError:
            response = None
        if response is None or response.is_server_error:
            call.failures += 1
            self.journal.server_errors += response is not None
            return self.random.random() < GIVES_UP
        call.reply = response.json()
        if response.is_success:
            call.told = Told.ACKNOWLEDGED
        elif not call.failures:
            call.told = Told.REFUSED
        return True


class Agent(Client):
    habits = {"remember": 6, "run": 3, "search": 2, "propose": 3, "revise": 2, "replay": 2}

    def remember(self) -> None:
        """One record or several. Those with no subject are quarantined."""
        subject = self._subject() if self.random.random() < 0.9 else None
        markers = tuple(self.marker() for _ in range(self.random.choice([1, 1, 3])))
        drafts = [
            {"kind": "episode", "text": f"The parcel {each} came{self._mention()}."}
            | {"subject": subject, "source": "user"}
            for each in markers
        ]
        if self.random.random() < 0.4:
            drafts[0] |= {"kind": "fact", "key": "latest parcel"}
        path, body = (
            ("/records/batch", {"records": drafts}) if drafts[1:] else ("/records", *drafts)
        )
        self.write("record", path, body, markers=markers, subject=subject)

    def run(self) -> None:
        subject, marker = self._subject(), self.marker()
        body = {"subject": subject, "query": f"parcel {marker}"}
        self.write("run", "/runs", body, markers=(marker,), subject=subject)

    def search(self) -> None:
        subject = self.random.choice([*self.office.present, *self.office.gone[-3:], None])
        body = {"query": "parcel", "subject": subject, "limit": 50}
        self.read("search", "/records/search", body, subject=subject)

    def read_rules(self) -> Json:
        return self.read("rules", "/documents/rules")

    def propose(self) -> None:
        if len(self._open("checking", "pending")) < MOST_OPEN_PROPOSALS:
            for _ in range(self.random.randint(1, 2)):
                self._submit("propose", "/proposals")

    def revise(self) -> None:
        if found := self._open(self.random.choice(["pending", "pending", "conflicted"])):
            self._submit("revise", f"/proposals/{self.random.choice(found)['id']}/revisions")

    def _open(self, *statuses: str) -> list[Json]:
        pages = [self.read("list", f"/proposals?status={each}") for each in statuses]
        return [proposal for page in pages for proposal in page.get("results", [])]

    def _submit(self, action: str, path: str) -> None:
        if not (rules := self.read_rules()):
            return
        marker = self.marker()
        # Made-up words, or the verifiers would take each rule for a duplicate of the last.
        words = " ".join(self.marker()[2:8] for _ in range(5))
        change = {"op": "add", "text": f"- File {marker} under {words}{self._mention()}.\n"}
        if len(rules["entries"]) > 1 and self.random.random() < 0.25:
            change |= {"op": "replace", "entry": self.random.choice(rules["entries"][1:])["id"]}
        body = {"document": "rules", "base_version": rules["version"], "changes": [change]}
        self.write(action, path, body | {"rationale": marker}, markers=(marker,))

    def _subject(self) -> str:
        return self.random.choice(self.office.present + 2 * self.office.leaving)

    def _mention(self) -> str:
        """Now and then, a name that an erasure will have to cut out of someone else's text."""
        name = self.journal.names[self.random.choice(self.office.present[:])]
        return f" for {name}" * (self.random.random() < 0.15)


class Reviewer(Client):
    habits = {"approve": 5, "approve_several": 3, "reject": 1, "revoke": 1, "replay": 1, "idle": 9}

    def approve(self) -> None:
        self._decide("approve")

    def reject(self) -> None:
        self._decide("reject")

    def approve_several(self) -> None:
        clean = [each for each in self._queue() if each["risk"] != "high" and not _warnings(each)]
        diffs = {each["id"]: self._diff(each) for each in clean[:3]}
        if len(diffs) > 1 and all(diffs.values()):
            body = {"proposals": {id: diff["revision"] for id, diff in diffs.items()}}
            seen = {id: _rule_in(diff) for id, diff in diffs.items()}
            self.write("approve in bulk", "/proposals/approvals", body, seen=seen)

    def revoke(self) -> None:
        path = f"/documents/{self.random.choice(self.office.documents)}"
        if entries := self.read("look", path).get("entries", [])[1:]:
            entry, marker = self.random.choice(entries), self.marker()
            seen = {entry["id"]: MARKER.findall(entry["text"])[0]}
            body = {"entry": entry["id"], "reason": marker}
            self.write("revoke", f"{path}/revoke", body, markers=(marker,), seen=seen)

    def _decide(self, verdict: str) -> None:
        for proposal in self._queue()[:1]:
            path, marker = f"/proposals/{proposal['id']}", self.marker()
            if diff := self._diff(proposal):
                body = {"decision": verdict, "revision": diff["revision"], "reason": marker}
                if verdict == "approve":
                    body["waive"] = dict.fromkeys(_warnings(proposal), "Expected.")
                seen = {proposal["id"]: _rule_in(diff)}
                self.write(verdict, f"{path}/decisions", body, markers=(marker,), seen=seen)

    def _queue(self) -> list[Json]:
        pending = self.read("list", "/proposals?status=pending").get("results", [])
        return self.random.sample(pending, len(pending))

    def _diff(self, proposal: Json) -> Json:
        return self.read("look", f"/proposals/{proposal['id']}/diff")


class Officer(Client):
    habits = {"erase": 1, "follow_up": 2, "idle": 3}

    def __init__(self, office: Office, caller: LiveCaller, seed: str) -> None:
        super().__init__(office, caller, seed)
        self.under_way: dict[str, str] = {}

    def welcome(self) -> None:
        subject, name = self.marker(), self.marker()
        self.journal.names[subject] = name
        body = {"subject": subject, "identifiers": [name]}
        if self.write("subject", "/subjects", body, markers=(name,), subject=subject):
            self.office.present.append(subject)

    def erase(self) -> None:
        if len(self.under_way) > 1:
            return
        self.welcome()
        if len(self.office.present) > SUBJECTS_AT_ONCE:
            subject = self.office.present.pop(0)
            self.office.gone.append(subject)
            body = {"type": "erasure", "subject": subject}
            if request := self.write("request", "/subject-requests", body, subject=subject):
                self.under_way[request["id"]] = subject
                self.office.leaving.append(subject)
                self.follow_up()

    def follow_up(self) -> None:
        for request, subject in list(self.under_way.items()):
            path = f"/subject-requests/{request}"
            status = self.read("follow", path, subject=subject).get("status")
            if status == "open":
                self.write("erase", f"{path}/execute", {}, subject=subject)
            elif status == "completed":
                del self.under_way[request]
                self.office.leaving.remove(subject)


def _warnings(proposal: Json) -> list[str]:
    findings = [each for check in proposal["checks"] for each in check["findings"]]
    return [each["id"] for each in findings if each["severity"] == "warn"]


def _rule_in(diff: Json) -> str:
    """A rule's own marker is its first."""
    return str(MARKER.findall(" ".join(edit["new"] or "" for edit in diff["edits"]))[0])
