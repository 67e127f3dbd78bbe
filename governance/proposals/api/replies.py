"""What the proposal routes answer. None of it holds proposed text, which only people may read."""

from typing import Any

from rest_framework import serializers

from governance.proposals import models
from governance.proposals.requirements import Standing, State
from governance.verifiers.base import Severity
from memory.documents.models import KIND_CHOICES
from memory.formats.entries import Edit, Op
from memory.web.serializers import Number, Reply, Text


class Finding(Reply):
    id = Text()
    severity = serializers.ChoiceField([severity.value for severity in Severity])
    code = Text()
    message = Text()
    waived = serializers.BooleanField()
    entry = Text(required=False)
    related = Text(required=False, help_text="Another entry, such as one that it contradicts.")
    start = Number(min_value=0, required=False, help_text="In code points of the entry's text.")
    end = Number(min_value=0, required=False)


class Check(Reply):
    verifier = Text()
    status = serializers.ChoiceField(models.CheckStatus.values)
    detail = Text(help_text="Why it was skipped, or errored.")
    findings = Finding(many=True)
    figures = serializers.DictField(help_text="What it measured, such as drift's components.")


class Requirement(Reply):
    name = Text()
    state = serializers.ChoiceField([state.value for state in State])
    detail = Text()


class Decision(Reply):
    id = Text()
    decision = serializers.ChoiceField(models.Verdict.values)
    reason = Text()
    revision = Number()


class TrialTerms(Reply):
    share = Number(help_text="The percentage of subjects who get the candidate.")
    days = Number()
    guards = serializers.DictField(child=Number(min_value=0), help_text="Points, by metric.")


class Proposal(Reply):
    id = Text()
    status = serializers.ChoiceField(models.Status.values)
    detail = Text(help_text="Why it has this status, where checks and decisions do not say.")
    purpose = serializers.ChoiceField(models.Purpose.values)
    revision = Number()
    document = Text(help_text="The document's name.")
    document_id = Text(allow_null=True, help_text="Null until a new document is applied.")
    kind = serializers.ChoiceField(KIND_CHOICES)
    proposer = Text()
    base_version = Number(allow_null=True)
    risk = serializers.ChoiceField(models.RISK_CHOICES)
    repeats = Number(min_value=0)
    group = Text(allow_null=True, help_text="Shared by proposals that do much the same.")
    assignee = Text(allow_null=True)
    expires_at = serializers.DateTimeField(allow_null=True, help_text="Set shortly before.")
    checks = Check(many=True)
    requirements = Requirement(many=True)
    decisions = Decision(many=True, help_text="Those that stand, the oldest first.")
    applied_version = Number(allow_null=True)
    trial = TrialTerms(allow_null=True, help_text="If set, approving it starts this trial.")
    created_at = serializers.DateTimeField()


class EntryEdit(Reply):
    op = serializers.ChoiceField([op.value for op in Op])
    entry = Text()
    path = Text()
    old = Text(allow_null=True)
    new = Text(allow_null=True)


class Diff(Reply):
    revision = Number()
    rationale = Text()
    edits = EntryEdit(many=True)


def present(proposal: models.Proposal) -> dict[str, Any]:
    """Give it a proposal from ``selectors.reviewed``."""
    standing = Standing(proposal)
    return {
        "id": proposal.id,
        "status": proposal.status,
        "detail": proposal.detail,
        "purpose": proposal.purpose,
        "revision": proposal.current.number,
        "document": proposal.name,
        "document_id": proposal.document_id,
        "kind": proposal.kind,
        "proposer": proposal.proposer,
        "base_version": proposal.current.base_version or None,
        "risk": proposal.risk,
        "repeats": proposal.repeats,
        "group": proposal.group or None,
        "assignee": proposal.assignee or None,
        "expires_at": proposal.expires_at and proposal.expires_at.isoformat(),
        "checks": [_check(check, standing) for check in standing.checks],
        "requirements": [
            {"name": each.name, "state": each.state, "detail": each.detail}
            for each in standing.requirements
        ],
        "decisions": [
            {
                "id": each.id,
                "decision": each.verdict,
                "reason": each.reason,
                "revision": each.revision.number,
            }
            for each in proposal.decisions.all()
            if each.ended_at is None
        ],
        "applied_version": proposal.applied_version,
        "trial": proposal.current.trial and TrialTerms(proposal.current.trial).data,
        "created_at": proposal.created_at.isoformat(),
    }


def present_edit(edit: Edit) -> dict[str, Any]:
    return {
        "op": edit.op,
        "entry": edit.entry.id,
        "path": edit.entry.path,
        "old": edit.old and edit.old.text,
        "new": edit.new and edit.new.text,
    }


def _check(check: models.Check, standing: Standing) -> dict[str, Any]:
    return {
        "verifier": check.verifier,
        "status": check.status,
        "detail": check.detail,
        "findings": [_finding(finding, standing) for finding in check.findings.all()],
        "figures": check.figures,
    }


def _finding(finding: models.Finding, standing: Standing) -> dict[str, Any]:
    place = {
        "entry": finding.entry or None,
        "related": finding.related or None,
        "start": finding.start,
        "end": finding.end,
    }
    return {
        "id": finding.key,
        "severity": finding.severity,
        "code": finding.code,
        "message": finding.message,
        "waived": finding.key in standing.waived,
    } | {name: value for name, value in place.items() if value is not None}
