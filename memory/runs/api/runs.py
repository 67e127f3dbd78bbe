from typing import Any

from django.http import HttpResponseBase
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from memory import limits
from memory.documents.api import file_content
from memory.documents.models import Arm
from memory.documents.snapshots import snapshot
from memory.runs import prompt, selectors, served
from memory.runs.actions.report_outcome import report_outcome
from memory.runs.actions.start_run import open_skill, plan_run
from memory.runs.models import OutcomeSource
from memory.web.serializers import Body, Extended, Fraction, Number, Reply, Text, TextOrNull
from memory.workspaces.actions.subjects import note_viewing
from memory.workspaces.actors import Actor
from memory.workspaces.api.base import ActionView, ApiView, QueryView, describe_post
from memory.workspaces.api.idempotency import Outcome


class NewRun(Body):
    query = Text(required=False, allow_blank=True, allow_null=True)
    subject = Text(required=False, allow_null=True)
    budget = Number(required=False, allow_null=True, help_text="Tokens, for `system` and `data`.")
    resume = Text(required=False, allow_null=True, help_text="A checkpoint's id.")
    metadata = serializers.DictField(
        required=False, allow_null=True, help_text="Yours, such as a trace or ticket id."
    )


class ServedDocument(Reply):
    id = Text(source="document_id")
    version = Number(min_value=0, help_text="0 for a trial's candidate, which has no number.")
    arm = serializers.ChoiceField(Arm.values, required=False, help_text="If it is on trial.")
    name = Text(source="document.name")
    kind = Text(source="document.kind")


class Run(Reply):
    id = Text()
    system = Text(help_text="Approved text, for the system prompt.")
    rules = Text(
        allow_null=True,
        help_text="`system` without the subject's core blocks and any trial's candidate: the part "
        "that may be kept for other runs. Null if that is all of `system`.",
    )
    data = Text(help_text="The records, in a block that their text cannot close.")
    documents = ServedDocument(many=True)
    records = serializers.ListField(child=Text())
    tokens = Number(min_value=0, help_text="An estimate.")
    budget = Number()
    resumed = TextOrNull()
    metadata = serializers.DictField()
    ended = serializers.BooleanField(source="has_ended")


def present(actor: Actor, run_id: str) -> object:
    """The texts are made anew each time, without whatever has stopped being live since."""
    run = selectors.run(actor, run_id)
    note_viewing(actor, [run.subject_id])
    versions = selectors.versions_served(run.id)
    is_on_trial = any(each.document.trial or not each.version for each in versions)
    assigned = served.assignments(run.id) if is_on_trial else {}
    arms = {document: each.arm for document, each in assigned.items()}
    record_ids = [each.record_id for each in selectors.records_served(run.id)]
    live = {each.id: each for each in selectors.live_records(timezone.now(), *record_ids)}
    still_served = {each.id for each in selectors.documents_still_served(actor, run)}
    current = [each for each in versions if each.document_id in still_served]
    system = prompt.system_text((each.document, served.as_servable(each)) for each in current)
    rules = system
    if any(each.document.subject_id or not each.version for each in current):
        rules = prompt.system_text(
            (each.document, snapshot(each.document, each.version or None))
            for each in current
            if not each.document.subject_id
        )
    shown = Extended(
        run,
        system=system,
        rules=None if rules == system else rules,
        data=prompt.data_text([live[each] for each in record_ids if each in live]),
        documents=[Extended(each, arm=arms.get(each.document_id)) for each in versions],
        records=record_ids,
    )
    return Run(shown).data


@describe_post("Start a run, and get its context", {201: Run})
class RunsView(ActionView):
    body = NewRun

    def prepare(self, body: dict[str, Any]) -> dict[str, Any]:
        given = {name: value for name, value in body.items() if value is not None}
        return {"start": plan_run(self.actor, **given)}

    def perform(self, body: dict[str, Any]) -> Outcome:
        return 201, body["start"]().id

    def reply(self, status: int, result: Any) -> HttpResponseBase:
        return Response(present(self.actor, result), status)


class RunView(ApiView):
    @extend_schema(summary="Read what a run was served", responses=Run)
    def get(self, request: Request, id: str) -> Response:
        return Response(present(self.actor, id))


class SkillRequest(Body):
    skill = Text(help_text="A name or an id.")
    path = Text(default="", help_text="By default, its SKILL.md.")


class SkillFile(Reply):
    entry = Text(source="id")
    path = Text()
    content = serializers.JSONField(help_text='Text, or `{"base64": ...}`.')


@describe_post("Load a file of one of the run's skills", SkillFile)
class SkillView(QueryView):
    body = SkillRequest

    def answer(self, body: dict[str, Any], id: str) -> object:
        file = open_skill(self.actor, id, body["skill"], body["path"])
        return SkillFile(Extended(file, content=file_content(file))).data


class NewOutcome(Body):
    score = Fraction()
    source = serializers.ChoiceField(OutcomeSource.values)
    used = serializers.ListField(
        child=Text(), default=list, max_length=limits.ORIGINS, help_text="Entries and records."
    )


class ReportedOutcome(Reply):
    id = Text()
    self_reported = serializers.BooleanField(source="is_self_reported")


@describe_post("Report how a run went; the latest from each source counts", {201: ReportedOutcome})
class OutcomesView(ActionView):
    body = NewOutcome

    def perform(self, body: dict[str, Any], id: str) -> Outcome:
        outcome = report_outcome(self.actor, id, **body)
        return 201, ReportedOutcome(outcome).data
