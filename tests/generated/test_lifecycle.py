"""One rulebook through random histories, beside a model that is only dicts."""

from contextlib import ExitStack
from dataclasses import dataclass
from itertools import count

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from memory.documents.revocations import line_of
from tests.audit.support import faults
from tests.compliance import support as rights
from tests.generated.depth import examples
from tests.generated.isolation import sandbox
from tests.records import support as records
from tests.support.world import World, ok, refusal

TITLE = "# Notes\n\n"
NAMES = ["Ann Lee", "Bo Okafor"]
picks = st.integers(0, 5)
drafts = {
    "op": st.sampled_from(["add", "replace", "remove"]),
    "pick_entry": picks,
    "name": st.sampled_from([*NAMES, "a caller"]),
}


@dataclass
class Open:
    """A proposal that is not closed, and the entries as it found and would leave them."""

    id: str
    base: dict
    wanted: dict
    revision: int = 1
    is_rollback: bool = False
    #: Whether something that it changes has changed under it, even if it has changed back.
    is_overtaken: bool = False

    @property
    def changed(self):
        keys = [*self.base, *self.wanted]
        return [key for key in keys if self.base.get(key) != self.wanted.get(key)]


def one_of(things, pick):
    return list(things)[pick % len(things)]


class Lifecycle(RuleBasedStateMachine):
    def __init__(self, world):
        super().__init__()
        self.cleanup = ExitStack()
        self.cleanup.enter_context(sandbox())
        self.world, self.agent = world, world.agent
        self.numbers = count(100)
        #: Each version's entries, as id: text.
        self.versions = [self.served()]
        self.open, self.revoked, self.erased, self.removals = [], set(), set(), set()
        self.barred = set()

    @property
    def live(self):
        return self.versions[-1]

    @property
    def notes(self):
        return list(self.live)[1:]

    def served(self, query=""):
        entries = self.agent.read(f"/documents/rules{query}")["entries"]
        return {entry["id"]: entry["text"].strip() for entry in entries}

    def draft(self, op, pick_entry, name):
        """A body, and the entries that it asks for. No two are alike, so none is a repeat."""
        number = next(self.numbers)
        text = f"- Parcel {number} is for {'a caller' if name in self.erased else name}."
        entry = one_of(self.notes, pick_entry) if self.notes else None
        if op == "add" or entry is None:
            change, wanted = {"op": "add", "text": text}, self.live | {f"new-{number}": text}
        elif op == "replace" or entry in self.removals:
            change = {"op": "replace", "entry": entry, "text": text}
            wanted = self.live | {entry: text}
        else:
            self.removals.add(entry)
            change, wanted = {"op": "remove", "entry": entry}, without(self.live, {entry})
        body = {"base_version": len(self.versions), "changes": [change], "rationale": "Better."}
        return body, wanted

    def publish(self, entries):
        served = self.served()
        assert list(served.values()) == list(entries.values())
        assert all(
            old == new or old.startswith("new-") for old, new in zip(entries, served, strict=True)
        )
        self.versions.append(served)
        for each in self.open:
            each.is_overtaken |= self.is_stale(each)

    def is_stale(self, proposal):
        return any(proposal.base.get(key) != self.live.get(key) for key in proposal.changed)

    @rule(**drafts)
    def propose(self, **draft):
        body, wanted = self.draft(**draft)
        made = self.agent.propose("rules", **body)
        assert made["status"] == "pending"
        self.open.append(Open(made["id"], dict(self.live), wanted))

    @precondition(lambda self: any(not each.is_rollback for each in self.open))
    @rule(pick=picks, **drafts)
    def revise(self, pick, **draft):
        old = one_of([each for each in self.open if not each.is_rollback], pick)
        body, wanted = self.draft(**draft)
        revised = self.agent.settled(ok(self.agent.post(f"/proposals/{old.id}/revisions", body)))
        assert (revised["status"], revised["revision"]) == ("pending", old.revision + 1)
        refusal(self.world.colleague.decide({"id": old.id, "revision": old.revision}), 409)
        self.open[self.open.index(old)] = Open(old.id, dict(self.live), wanted, old.revision + 1)

    @precondition(lambda self: self.open)
    @rule(pick=picks)
    def approve(self, pick):
        proposal = one_of(self.open, pick)
        status = self.world.approve({"id": proposal.id})["status"]
        if proposal.is_rollback and proposal.base != self.live:
            self.follow_late_rollback(proposal, status)
        elif status == "conflicted":
            assert proposal.is_overtaken
        else:
            assert status == "applied"
            assert not self.is_stale(proposal)
            self.open.remove(proposal)
            merged = self.live | {key: proposal.wanted.get(key) for key in proposal.changed}
            merged = {key: text for key, text in merged.items() if text}
            self.publish(proposal.wanted if proposal.is_rollback else merged)

    def follow_late_rollback(self, proposal, status):
        """The model leaves order and anchors alone, and says only which entries may result."""
        assert status in ("applied", "conflicted", "blocked")
        if status == "applied":
            self.open.remove(proposal)
            merged = self.live | {key: proposal.wanted.get(key) for key in proposal.changed}
            served = self.served()
            assert served == {key: text for key, text in merged.items() if text}
            self.publish(served)

    @rule(**drafts)
    def propose_and_approve(self, **draft):
        """So that short runs have a history to roll back, too."""
        self.propose(**draft)
        self.approve(len(self.open) - 1)

    @precondition(lambda self: self.open)
    @rule(pick=picks)
    def reject(self, pick):
        proposal = one_of(self.open, pick)
        seen = {"id": proposal.id, "revision": proposal.revision}
        assert ok(self.world.colleague.decide(seen, "reject", reason="No."))["status"] == "rejected"
        refusal(self.world.admin.decide(seen), 409)
        self.open.remove(proposal)

    @precondition(lambda self: self.notes)
    @rule(pick=picks)
    def revoke(self, pick):
        entry = one_of(self.notes, pick)
        ok(self.world.reviewer.post("/documents/rules/revoke", {"entry": entry, "reason": "Bad."}))
        self.revoked.add(entry)
        self.barred.add(parcel_in(self.live[entry]))
        self.publish(without(self.live, {entry}))

    @precondition(lambda self: len(self.versions) > 1)
    @rule(pick=picks, at_once=st.booleans())
    def roll_back(self, pick, at_once):
        number = one_of(range(1, len(self.versions)), pick)
        wanted = {}
        for entry, text in self.versions[number - 1].items():
            heir = line_of(entry, self.revoked)[-1]
            if kept := self.live.get(heir) if parcel_in(text) in self.barred else text:
                wanted[heir] = kept
        body = {"version": number, "rationale": "As it was."}
        response = self.world.reviewer.post("/documents/rules/rollback", body)
        if list(wanted.items()) == list(self.live.items()):
            refusal(response, 400)
        elif response.status_code == 200:
            assert response.json()["repeats"]
        else:
            self.open.append(Open(ok(response)["id"], dict(self.live), wanted, is_rollback=True))
            if at_once:
                self.approve(len(self.open) - 1)

    @precondition(lambda self: len(self.erased) < len(NAMES))
    @rule(pick=picks)
    def erase(self, pick):
        name = one_of([each for each in NAMES if each not in self.erased], pick)
        rights.answer(self.world.officer, "erasure", subject_of(name))
        self.erased.add(name)
        pending = [entries for each in self.open for entries in (each.base, each.wanted)]
        for entries in self.versions + pending:
            entries.update({key: text.replace(name, "[redacted]") for key, text in entries.items()})

    @invariant()
    def the_agent_is_served_what_was_approved(self):
        assert list(self.served().items()) == list(self.live.items())
        assert not self.revoked & self.live.keys()

    def check_history(self):
        for number, entries in enumerate(self.versions, 1):
            assert self.served(f"?version={number}") == without(entries, self.revoked)
        for name in NAMES:
            run = records.start(self.agent, subject=subject_of(name), query="tea")
            assert (name in run["data"]) == (name not in self.erased)
            assert run["system"].count("- Parcel") == len(self.notes)
            assert all(text in run["system"] for text in self.live.values())
        assert faults(self.world) == ""

    def teardown(self):
        with self.cleanup:
            self.check_history()


def parcel_in(text):
    """What tells one wording from all others, even once a name is erased from it."""
    return text.partition(" is for ")[0]


def without(entries, keys):
    return {key: text for key, text in entries.items() if key not in keys}


def subject_of(name):
    return f"cust-{NAMES.index(name)}"


@pytest.mark.django_db
def test_any_history_agrees_with_the_model_and_the_audit_log():
    world = World()
    world.admin, world.officer  # noqa: B018 - made now, or a run's rollback would take them
    for name in NAMES:
        ok(world.agent.post("/subjects", {"subject": subject_of(name), "identifiers": [name]}))
        records.write(world.agent, f"{name} likes tea.", subject=subject_of(name))
    world.document(text=f"{TITLE}- Parcel 1 is for Ann Lee.\n- Parcel 2 is for a caller.\n")
    run_state_machine_as_test(
        lambda: Lifecycle(world), settings=examples(4, stateful_step_count=12)
    )
