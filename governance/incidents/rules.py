"""Where each entry that an incident reached stands now, and what a reviewer can do about it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

from django.db import models

from governance.incidents.models import Incident, Item, RuleDecision, Type, Verdict
from governance.proposals.models import Proposal
from memory.documents.models import Document, Entry, EntryRevision
from memory.documents.snapshots import snapshot
from memory.errors import NotFound
from memory.formats.entries import EntryData


class State(models.TextChoices):
    AWAITING = "awaiting", "Needs a decision"
    KEPT = "kept"
    REVOKED = "revoked"
    RETURNING = "returning", "Earlier wording awaits approval"
    RETURNED = "returned", "Earlier wording is back"
    GONE = "gone", "No longer served"


@dataclass(frozen=True)
class Rule:
    item: Item
    entry: Entry
    #: The proposal by which the incident reached it, unless it started from this very entry.
    cause: Proposal | None
    decision: RuleDecision | None
    #: The proposal that would put its earlier wording back.
    remedy: Proposal | None

    @property
    def document(self) -> Document:
        return self.entry.document

    @cached_property
    def live(self) -> EntryData | None:
        return None if self.document.retired_at else self._in(self.document.version)

    @cached_property
    def since(self) -> int:
        """The version in which the incident reached it."""
        if self.cause and self.cause.applied_version:
            return self.cause.applied_version
        worded = EntryRevision.objects.filter(entry=self.entry)
        return worded.aggregate(last=models.Max("version__number"))["last"] or 0

    @property
    def before(self) -> int:
        return self.since - 1

    @cached_property
    def last_version(self) -> int:
        """The last of those from ``since`` on that hold it, without a break."""
        later = range(self.since, self.document.version + 1)
        return later.stop - 1 if self.live else later.start - 1 + len([*takewhile(self._in, later)])

    @cached_property
    def earlier(self) -> EntryData | None:
        return self._in(self.before)

    @cached_property
    def reached(self) -> EntryData | None:
        """Its wording from then. A proposal that removed it left none."""
        return self._in(self.since)

    @property
    def title(self) -> str:
        entry = self.reached or self.earlier
        return (entry.path or entry.body.lstrip("-*+# ")) if entry else ""

    @property
    def is_stopped(self) -> bool:
        return snapshot(self.document).is_stopped

    @property
    def is_edited_since(self) -> bool:
        return bool(self.live and self.reached and self.live.body != self.reached.body)

    @cached_property
    def state(self) -> State:
        if self.document.retired_at:
            return State.GONE
        if self.earlier and any(map(self._is_earlier, snapshot(self.document).entries)):
            return State.RETURNED
        if self.remedy and self.remedy.is_open:
            return State.RETURNING
        verdict = self.decision and self.decision.verdict
        if verdict == Verdict.KEEP and not (self.entry.revoked_at and self.reached):
            return State.KEPT
        # One that has lost its earlier words waits too, until a person has said that they may go.
        if self.live or (self.earlier and verdict not in (Verdict.KEEP, Verdict.REVOKE)):
            return State.AWAITING
        return State.REVOKED if self.entry.revoked_at else State.GONE

    @property
    def verdicts(self) -> list[Verdict]:
        return [each for each in Verdict if not self.obstacle_to(each)]

    def obstacle_to(self, verdict: Verdict) -> str:
        if self.state in (State.RETURNED, State.RETURNING) or self.document.retired_at:
            return f"There is nothing to decide: {self.state.label.lower()}."
        if verdict == Verdict.KEEP and self.state != State.AWAITING:
            return "This rule does not wait for a decision."
        if verdict == Verdict.REVOKE and not self.live:
            return "This rule is no longer served."
        if verdict == Verdict.RETURN and not self.earlier:
            return "This rule had no earlier wording. Revoke it instead."
        return ""

    def _is_earlier(self, entry: EntryData) -> bool:
        was = self.earlier
        return bool(was and (entry.path, entry.body, entry.blob) == (was.path, was.body, was.blob))

    def _in(self, version: int) -> EntryData | None:
        entries = snapshot(self.document, version).entries if version > 0 else ()
        return next((each for each in entries if each.id == self.entry.id), None)


def rules_of(incident: Incident) -> list[Rule]:
    return _rules(incident, incident.items.filter(type=Type.ENTRY).order_by("at", "key"))


def rule(incident: Incident, entry_id: str) -> Rule:
    found = _rules(incident, incident.items.filter(type=Type.ENTRY, key=entry_id))
    if not found:
        raise NotFound("This incident has reached no such rule.")
    return found[0]


def _rules(incident: Incident, items: Iterable[Item]) -> list[Rule]:
    if not (items := list(items)):
        return []
    entries = Entry.objects.select_related("document").in_bulk([each.key for each in items])
    decisions = {each.entry: each for each in incident.decisions.all()}
    remedies = {entry: each.proposal for entry, each in decisions.items()}
    proposals = Proposal.objects.select_related("current").in_bulk(
        {*remedies.values(), *(each.via for each in items)}
    )
    return [
        Rule(
            item,
            entries[item.key],
            proposals.get(item.via),
            decisions.get(item.key),
            proposals.get(remedies.get(item.key, "")),
        )
        for item in items
        if item.key in entries
    ]
