"""Everything that the review page shows about one revision, for one person."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from governance.proposals import groups, revisions
from governance.proposals.actions import recheck, withdraw
from governance.proposals.actions.comments import may_comment
from governance.proposals.actions.decide import (
    awaits_approval,
    is_author,
    to_acknowledge,
    why_not_decider,
)
from governance.proposals.gate import risk, running_trial
from governance.proposals.gate.requirements import GateStatus
from governance.proposals.models import (
    Check,
    CheckStatus,
    Comment,
    Decision,
    Finding,
    Proposal,
    Purpose,
    Revision,
    SecondReview,
    Status,
    Waiver,
)
from governance.proposals.pages.changed_files import ChangedFile, changed_files
from governance.proposals.pages.check_results import RungResult, ladder_of
from governance.proposals.pages.judge_results import JudgeResult
from governance.proposals.pages.nearest_rules import Nearest, nearest_rules
from governance.proposals.selectors import queue, quorum
from governance.proposals.selectors.examined import Examiner, Examiners, rung_of
from governance.proposals.selectors.provenance import Authorship, authorships
from memory.documents import selectors as documents
from memory.documents.diffs import Row, rows_between, rows_of
from memory.documents.snapshots import Snapshot, snapshot
from memory.errors import Refusal
from memory.formats.encodings import assumption
from memory.formats.entries import EntryData, Kind, Merged
from memory.records.models import Record
from memory.web.highlight import Mark
from memory.workspaces import selectors as people
from memory.workspaces.actions.subjects import note_viewing
from memory.workspaces.actors import Actor
from memory.workspaces.models import Role
from memory.workspaces.policy import BrokenPolicy
from memory.workspaces.selectors import actor_names

FELLOWS_SHOWN = 50
_DRIFT_COMPONENTS = {
    "semantic": "Meaning",
    "lexical": "Wording",
    "structural": "Structure",
    "distributional": "Mix of words",
    "gdi": "Drift index, their mean",
}


@dataclass(frozen=True)
class ReviewScreen:
    """Give it a proposal from ``selectors.reviewed``."""

    actor: Actor
    proposal: Proposal
    revision: Revision

    @cached_property
    def gate(self) -> GateStatus:
        return GateStatus(self.proposal)

    @property
    def is_current(self) -> bool:
        return self.revision.id == self.proposal.current_id

    @property
    def state(self) -> str:
        """Changes whenever the page would, which is how polling knows to redraw it."""
        proposal = self.proposal
        facts = (
            proposal.status,
            proposal.risk,
            proposal.document and (proposal.document.trial, proposal.document.baseline),
            proposal.comments.count(),
            [(check.id, check.status) for check in self.gate.checks],
            self.gate.requirements,
        )
        return hashlib.sha256(repr(facts).encode()).hexdigest()[:12]

    @property
    def is_moving(self) -> bool:
        return self.proposal.status in (Status.CHECKING, Status.APPROVED)

    @property
    def served_to(self) -> list[str]:
        document = self.proposal.document
        return sorted(document.agents.values_list("name", flat=True)) if document else []

    # The diff

    @cached_property
    def comparison(self) -> tuple[Snapshot, Merged]:
        return self._merged(self.revision)

    @cached_property
    def rows(self) -> list[Row]:
        base, merged = self.comparison
        on_entry, comments = defaultdict(list), defaultdict(list)
        for finding in self.findings:
            on_entry[finding.entry].append(finding)
        for comment in self.comments:
            comments[comment.entry].append(comment)
        marks = {
            entry: [
                Mark(each.start, each.end, "mark", each.severity, each)
                for each in findings
                if each.start is not None and each.end is not None
            ]
            for entry, findings in on_entry.items()
        }
        rows = rows_of(base.entries, merged, marks)
        is_conflicted = self.is_current and self.proposal.status == Status.CONFLICTED
        live = {each.id: each for each in snapshot(self.proposal.document).entries if is_conflicted}
        for row in rows:
            if row.edit:
                entry, old = row.edit.entry, row.edit.old
                placed = {mark.meaning for line in row.lines for mark in line.marks}
                row.extras = {
                    "findings": [each for each in on_entry[entry.id] if each not in placed],
                    "comments": comments[entry.id],
                    "now": (now := live.get(entry.id)),
                    "overtaken": is_conflicted and old and old.revision != (now and now.revision),
                    "locked": entry.id in base.locked,
                    "to_acknowledge": entry.id in self.to_acknowledge,
                    "editable": self.may_edit and row.edit.new and entry.blob is None,
                }
        return rows

    @cached_property
    def files(self) -> dict[str, ChangedFile]:
        return changed_files(self.rows, self.findings) if self.proposal.kind == Kind.SKILL else {}

    @cached_property
    def last_seen(self) -> Revision | None:
        """The revision that this person last opened or decided on, if that was an earlier one."""
        is_news = self.revision.number > 1 and self.revision.author != self.actor.id
        if not (is_news and self.is_current and self.proposal.is_open):
            return None
        decisions = self.proposal.decisions.all()
        seen = [each.revision.number for each in decisions if each.reviewer == self.actor.id]
        seen += [each.earlier or 0 for each in self.proposal.visits.filter(person=self.actor.id)]
        number = max(seen, default=0)
        earlier = next((each for each in self.revisions[:-1] if each.number == number), None)
        # A trial or a reopening makes a revision without changing a word.
        return (
            earlier if earlier and self._text_of(earlier) != self._text_of(self.revision) else None
        )

    @cached_property
    def assumed_encodings(self) -> list[str]:
        written = (edit.new for edit in self.comparison[1].edits if edit.new)
        files = {each.path: each.encoding for each in written if Kind(self.proposal.kind).has_files}
        files = files or {self.revision.path or "The file": self.revision.encoding}
        return list(filter(None, (assumption(encoding, path) for path, encoding in files.items())))

    def _text_of(self, revision: Revision) -> list[tuple[str, str, bytes | None, bool]]:
        return [(e.path, e.text, e.blob, e.executable) for e in self._merged(revision)[1].entries]

    @cached_property
    def rows_since(self) -> list[Row]:
        assert self.last_seen is not None
        earlier = self._merged(self.last_seen)[1].entries
        return rows_between(Kind(self.proposal.kind), earlier, self.comparison[1].entries)

    @property
    def needs_whole_diff(self) -> bool:
        """Having opened a page is no sign of having read it."""
        has_decided = any(each.reviewer == self.actor.id for each in self.proposal.decisions.all())
        is_flagged = self.to_acknowledge or self.gate.open_warnings or self.gate.blocks
        return bool(is_flagged) or not has_decided

    @property
    def is_new_text(self) -> bool:
        return self.proposal.purpose == Purpose.CREATE

    def _merged(self, revision: Revision) -> tuple[Snapshot, Merged]:
        """An open proposal is shown against the live version, which is what it would change."""
        proposal = self.proposal
        if proposal.is_open:
            with suppress(Refusal):
                changes = revisions.changes_of(revision)
                return snapshot(proposal.document), revisions.merged_into_live(proposal, changes)
        return revisions.base_of(proposal, revision), revisions.merged_into_base(proposal, revision)

    # Checks

    @cached_property
    def checks(self) -> Sequence[Check]:
        if self.is_current:
            return self.gate.checks
        return list(self.revision.checks.prefetch_related("findings"))

    @cached_property
    def examined_by(self) -> list[Examiner]:
        return Examiners(self.actor.workspace).of(self.checks)

    @cached_property
    def judge(self) -> JudgeResult:
        return JudgeResult(self.actor, self.proposal, self.checks, self.comparison[1].edits)

    @cached_property
    def nearest(self) -> dict[str, Nearest]:
        return nearest_rules(self.actor, self.proposal, self.comparison[1].edits)

    @property
    def ladder(self) -> list[RungResult]:
        return ladder_of(self.checks)

    @property
    def skipped(self) -> list[Check]:
        """Those that had nothing to examine, or could not. Not those that were never set up."""
        skipped = (check for check in self.checks if check.status == CheckStatus.SKIPPED)
        return [check for check in skipped if not check.lacks_setup]

    @property
    def drift(self) -> dict[str, Any]:
        return next((check.figures for check in self.checks if check.verifier == "drift"), {})

    @property
    def drift_components(self) -> list[tuple[str, float | None, float | None]]:
        step, total = self.drift["step"], self.drift["from_baseline"]
        return [(title, step[name], total[name]) for name, title in _DRIFT_COMPONENTS.items()]

    @cached_property
    def findings(self) -> list[Finding]:
        found = (finding for check in self.checks for finding in check.findings.all())
        return sorted(found, key=lambda each: (each.rank, rung_of(each.found_by)))

    @property
    def document_findings(self) -> list[Finding]:
        """Those with no changed entry to stand beside. Drift and provenance have panels."""
        changed = {edit.entry.id for edit in self.comparison[1].edits}
        return [
            finding
            for finding in self.findings
            if finding.entry not in changed
            and finding.found_by.verifier != "provenance"
            and (finding.found_by.verifier != "drift" or finding.risk == "high")
        ]

    @cached_property
    def restored_entries(self) -> dict[str, EntryData]:
        """Those of the version that a rollback goes back to."""
        number = self.proposal.restores
        return {e.id: e for e in snapshot(self.proposal.document, number).entries} if number else {}

    @cached_property
    def related_entries(self) -> dict[str, tuple[str, EntryData]]:
        """The entries that findings set against the change, each with its document's name."""
        ids = {finding.related for finding in self.findings if finding.related}
        holders = documents.documents(self.actor).filter(entries__in=ids).distinct() if ids else ()
        texts = [(each.name, snapshot(each).entries) for each in holders]
        texts.append((self.proposal.name, self.comparison[1].entries))
        return {e.id: (name, e) for name, entries in texts for e in entries if e.id in ids}

    @cached_property
    def evidence(self) -> list[Record]:
        """Whoever may read a proposal may read the records that it cites."""
        return self._records(self.revision.evidence)

    @cached_property
    def repeat_evidence(self) -> list[Record]:
        cited = self.proposal.repeat_evidence.values_list("record", flat=True)
        return self._records(list(cited)) if self.proposal.repeats else []

    def _records(self, ids: Sequence[str]) -> list[Record]:
        cited = self.actor.workspace.records.filter(id__in=ids)
        return list(cited.select_related("scope__agent", "scope__subject").order_by("trust", "id"))

    @property
    def evidence_findings(self) -> list[Finding]:
        return [each for each in self.findings if each.found_by.verifier == "provenance"]

    @cached_property
    def waivers(self) -> dict[str, Waiver]:
        return {waiver.finding: waiver for waiver in self.proposal.waivers.all()}

    @property
    def risk_reason(self) -> str:
        level, reason = risk.assess(self.proposal, self.gate.findings)
        return reason if level == self.proposal.risk else ""

    @property
    def effect_on_trial(self) -> running_trial.Effect | None:
        return running_trial.effect_of(self.proposal)

    # What this person may do

    @cached_property
    def why_not_decider(self) -> str:
        return why_not_decider(self.actor, self.proposal)

    @property
    def may_decide(self) -> bool:
        return self.is_current and self.proposal.is_open and not self.why_not_decider

    @property
    def may_approve(self) -> bool:
        """Warnings do not count against it, since they are waived in the same step."""
        stopped = any(each.name != "warnings" for each in self.gate.obstacles)
        return self.may_decide and awaits_approval(self.actor, self.gate) and not stopped

    @cached_property
    def is_author(self) -> bool:
        return is_author(self.actor, self.proposal)

    @property
    def shortage(self) -> str:
        """What happens when too few people may review it, or nothing if there are enough."""
        proposal, gate = self.proposal, self.gate
        if proposal.status != Status.PENDING:
            return ""
        reviewers = quorum.reviewers_of(proposal)
        reviewers -= set() if proposal.workspace.solo else set(proposal.authors)
        authors = {each.author for each in self.revisions if not each.is_reissue}
        if proposal.agent_id or proposal.workspace.solo:
            authors = set()
        if len(reviewers - authors) >= gate.approvals_needed:
            return ""
        if len(reviewers) >= max(gate.approvals_needed, 2):
            return "Too few others may review it, so an author may approve once they all have."
        return (
            "Too few people may review it, so it cannot apply yet. An admin can add a reviewer, "
            "or change the approvals that the policy asks for."
        )

    @property
    def has_approved(self) -> bool:
        mine = any(each.reviewer == self.actor.id for each in self.gate.approvals)
        return mine and not self.gate.is_met

    @cached_property
    def may_review(self) -> bool:
        return documents.may_review(self.actor, self.proposal.document)

    @property
    def may_edit(self) -> bool:
        proposal = self.proposal
        is_editable = proposal.is_open and proposal.changes_text and not proposal.pull_request_id
        return self.is_current and is_editable and self.may_review

    @property
    def may_comment(self) -> bool:
        return may_comment(self.actor)

    @property
    def may_recheck(self) -> bool:
        return self.is_current and self.proposal.status in recheck.RECHECKABLE and self.may_review

    @property
    def may_reopen(self) -> bool:
        return self.proposal.status == Status.REJECTED and self.may_review

    @property
    def may_withdraw(self) -> bool:
        return self.proposal.is_open and withdraw.may_withdraw(self.actor, self.proposal)

    @cached_property
    def to_acknowledge(self) -> set[str]:
        return to_acknowledge(self.proposal) if self.may_approve else set()

    @cached_property
    def neighbours(self) -> queue.Place:
        return queue.neighbours(self.actor, self.proposal)

    # The conversation

    @cached_property
    def revisions(self) -> list[Revision]:
        return list(self.proposal.revisions.order_by("number"))

    @cached_property
    def authorship(self) -> Authorship:
        return authorships([self.proposal])[self.proposal.id]

    @property
    def reasoner(self) -> str:
        """Who first gave the rationale of the revision that is shown."""
        rationale = self.revision.rationale
        return next(each.author for each in self.revisions if each.rationale == rationale)

    @cached_property
    def comments(self) -> list[Comment]:
        return list(self.proposal.comments.all())

    @property
    def timeline(self) -> list[Revision | Decision | Comment]:
        shown_in_diff = {edit.entry.id for edit in self.comparison[1].edits}
        comments = [comment for comment in self.comments if comment.entry not in shown_in_diff]
        items: list[Revision | Decision | Comment] = [*self.revisions, *comments]
        return sorted([*items, *self.proposal.decisions.all()], key=lambda item: item.created_at)

    @cached_property
    def names(self) -> dict[str, str]:
        return actor_names(
            self.actor,
            [
                *(each.author for each in self.revisions),
                *(each.author for each in self.comments),
                *self.proposal.authors,
                *(each.reviewer for each in self.proposal.decisions.all()),
                *(each.reviewer for each in self.waivers.values()),
            ],
        )


@dataclass(frozen=True)
class Team:
    """A proposal's place among others, and among its reviewers."""

    actor: Actor
    proposal: Proposal

    @cached_property
    def fellows(self) -> list[Proposal]:
        found = groups.fellows(self.proposal).prefetch_related("current__changes")
        return list(queue.summarised(self.actor, found)[:FELLOWS_SHOWN])

    @property
    def assignees(self) -> list[tuple[str, str]]:
        roles = people.roles_by_user(self.actor)
        everyone = people.members(self.actor).values_list("user", "user__username")
        reviewing = {Role.ADMIN, Role.REVIEWER}
        return [(key, name) for key, name in everyone if reviewing.intersection(roles.get(key, ()))]

    @property
    def rejection_reasons(self) -> tuple[str, ...]:
        with suppress(BrokenPolicy):
            return self.actor.workspace.policy.rejection_reasons
        return ()

    @cached_property
    def second_review(self) -> SecondReview | None:
        if self.proposal.is_open:
            return None
        return SecondReview.objects.filter(proposal=self.proposal).exclude(decided_at=None).first()

    @property
    def names(self) -> dict[str, str]:
        ids = [each.proposer for each in self.fellows]
        ids += [self.second_review.reviewer] if self.second_review else []
        return people.actor_names(self.actor, ids)


@dataclass(frozen=True)
class Reading:
    """The diff and evidence alone, for pages that show several or that hide the history."""

    screen: ReviewScreen

    @cached_property
    def rows(self) -> list[Row]:
        base, merged = self.screen.comparison
        return rows_of(base.entries, merged)

    def note_viewing(self) -> None:
        screen = self.screen
        cited = (record.scope.subject_id for record in screen.evidence)
        note_viewing(screen.actor, [screen.proposal.subject_id, *cited])
