from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from memory import limits
from memory.documents.api import file_content
from memory.documents.models import Arm
from memory.records.api import Narrowed
from memory.runs import prompt
from memory.runs.actions.report_outcome import report_outcome
from memory.runs.actions.start_run import open_skill, plan_run
from memory.runs.context import Context, read_again
from memory.runs.models import OutcomeSource
from memory.web.serializers import (
    Body,
    Extended,
    Fraction,
    Number,
    Reply,
    Text,
    TextOrNull,
    without_nulls,
)
from memory.workspaces.actions.subjects import note_viewing
from memory.workspaces.api.base import ActionView, ApiView, QueryView, describe_post
from memory.workspaces.api.idempotency import Outcome


class NewRun(Narrowed):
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
    omitted = Number(
        min_value=0, allow_null=True, help_text="How many matching records did not fit."
    )
    tokens = Number(min_value=0, help_text="An estimate.")
    budget = Number()
    resumed = TextOrNull()
    metadata = serializers.DictField()
    ended = serializers.BooleanField(source="has_ended")


def present(context: Context) -> object:
    shown = Extended(
        context.run,
        system=context.system,
        rules=context.rules,
        data=prompt.data_text(context.excerpts),
        documents=[Extended(e, arm=context.arms.get(e.document_id)) for e in context.versions],
        records=context.record_ids,
    )
    return Run.shared().to_representation(shown)


@describe_post("Start a run, and get its context", {201: Run})
class RunsView(ActionView):
    body = NewRun
    #: None on a retry, which reads the run again.
    started: Context | None = None

    def prepare(self, body: dict[str, Any]) -> dict[str, Any]:
        return {"start": plan_run(self.actor, **without_nulls(body))}

    def perform(self, body: dict[str, Any]) -> Outcome:
        self.started = started = body["start"]()
        return 201, started.run.id

    def reply(self, status: int, result: Any) -> HttpResponseBase:
        return Response(present(self.started or read_again(self.actor, result)), status)


class RunView(ApiView):
    @extend_schema(summary="Read what a run was served", responses=Run)
    def get(self, request: Request, id: str) -> Response:
        context = read_again(self.actor, id)
        note_viewing(self.actor, [context.run.subject_id])
        return Response(present(context))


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
