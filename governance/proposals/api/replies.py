"""What the proposal routes answer. None of it holds proposed text, which only people may read."""

from typing import Any

from django.conf import settings
from rest_framework import serializers

from governance.proposals import models
from governance.proposals.gate import running_trial
from governance.proposals.gate.requirements import GateStatus, State
from governance.proposals.selectors.examined import Examiner, Examiners
from governance.verifiers.base import Severity
from memory.documents.models import KIND_CHOICES
from memory.formats.entries import Op
from memory.web.serializers import Extended, Number, Reply, Text, TextOrNull, Timestamp


class Finding(Reply):
    id = Text(source="key")
    severity = serializers.ChoiceField([severity.value for severity in Severity])
    code = Text()
    message = Text()
    waived = serializers.BooleanField()
    entry = TextOrNull(required=False)
    related = TextOrNull(
        required=False, help_text="Another entry, such as one that it contradicts."
    )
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
    decision = serializers.ChoiceField(models.Verdict.values, source="verdict")
    reason = Text(source="reason_for_proposer")
    revision = Number(source="revision.number")


class TrialTerms(Reply):
    share = Number(help_text="The percentage of subjects who get the candidate.")
    days = Number()
    guards = serializers.DictField(child=Number(min_value=0), help_text="Points, by metric.")


class PullRequest(Reply):
    url = TextOrNull()
    branch = TextOrNull()
    commit = Text()
    author = TextOrNull(help_text="As the caller named them.")


class Proposal(Reply):
    id = Text()
    url = Text(help_text="The page on which people review it.")
    status = serializers.ChoiceField(models.Status.values)
    detail = Text(help_text="Why it has this status, where checks and decisions do not say.")
    purpose = serializers.ChoiceField(models.Purpose.values)
    revision = Number(source="current.number")
    document = Text(source="name", help_text="The document's name.")
    document_id = Text(allow_null=True, help_text="Null until a new document is applied.")
    kind = serializers.ChoiceField(KIND_CHOICES)
    proposer = Text()
    base_version = Number(allow_null=True)
    risk = serializers.ChoiceField(models.RISK_CHOICES)
    examined_by = serializers.ListField(
        child=serializers.ChoiceField([each.value for each in Examiner]),
        help_text="What has read this revision. Patterns alone miss most harm in plain words.",
    )
    repeats = Number(min_value=0)
    group = TextOrNull(help_text="Shared by proposals that do much the same.")
    assignee = TextOrNull()
    expires_at = Timestamp(allow_null=True, help_text="Set shortly before.")
    checks = Check(many=True)
    requirements = Requirement(many=True)
    decisions = Decision(many=True, help_text="Those that stand, the oldest first.")
    applied_version = Number(allow_null=True)
    trial = TrialTerms(
        source="current.trial", allow_null=True, help_text="If set, approving it starts this trial."
    )
    ends_trial = serializers.BooleanField(
        help_text="Applying it would end another proposal's running trial, with no winner."
    )
    pull_request = PullRequest(allow_null=True)
    created_at = Timestamp()

    def to_representation(self, instance: models.Proposal) -> dict[str, Any]:
        """Give it a proposal from ``selectors.reviewed``."""
        gate = GateStatus(instance)
        examiners = vars(self).setdefault("examiners", Examiners(instance.workspace))

        def findings(check: models.Check) -> list[Extended]:
            return [Extended(each, waived=each.key in gate.waived) for each in check.findings.all()]

        shown = Extended(
            instance,
            url=settings.BASE_URL + instance.get_absolute_url(),
            base_version=instance.current.base_version or None,
            checks=[Extended(check, findings=findings(check)) for check in gate.checks],
            examined_by=examiners.of(gate.checks),
            ends_trial=running_trial.would_end(instance),
            requirements=gate.requirements,
            decisions=[each for each in instance.decisions.all() if each.ended_at is None],
        )
        return super().to_representation(shown)


class EntryEdit(Reply):
    op = serializers.ChoiceField([op.value for op in Op])
    entry = Text(source="entry.id")
    path = Text(source="entry.path")
    old = Text(source="old.text", allow_null=True)
    new = Text(source="new.text", allow_null=True)


class Diff(Reply):
    revision = Number(source="number")
    rationale = Text()
    edits = EntryEdit(many=True)
