"""An agent's golden set."""

from collections.abc import Mapping
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from governance.evaluation import selectors
from governance.evaluation.actions import cases
from governance.evaluation.case_files import EXPECTATIONS, CaseDraft
from memory import limits
from memory.web.pagination import PageQuery, list_of, list_reply
from memory.web.serializers import Body, Flag, InnerList, Number, Reply, Text
from memory.workspaces.api.administration import MembersOnly, checked
from memory.workspaces.api.base import ActionView, describe_post
from memory.workspaces.api.idempotency import Outcome


class Phrases(InnerList):
    """They are stored one a line."""

    child = Text()

    def to_internal_value(self, data: Any) -> list[Any]:
        phrases = super().to_internal_value(data)
        if any(len(each.strip().splitlines()) > 1 for each in phrases):
            raise serializers.ValidationError("A phrase is one line.")
        return phrases

    def to_representation(self, data: Any) -> list[Any]:
        return list(data.splitlines())


class NewCase(Body):
    input = Text()
    must_say = Phrases(default=list)
    must_not_say = Phrases(default=list)
    must_remember = Phrases(default=list)
    must_not_remember = Phrases(default=list)
    held_out = Flag(required=False, help_text="If it is left out, a known case stays as it is.")


class NewCases(Body):
    cases = serializers.ListField(child=NewCase(), min_length=1, max_length=limits.GOLDEN_CASES)


class Case(Reply):
    id = Text()
    input = Text()
    must_say = Phrases()
    must_not_say = Phrases()
    must_remember = Phrases()
    must_not_remember = Phrases()
    held_out = Flag()
    created_at = serializers.DateTimeField()


class ImportedCases(Reply):
    added = Number(min_value=0)
    replaced = Number(min_value=0)


def _draft(given: Mapping[str, Any], where: str = "The case") -> CaseDraft:
    expectations = {name: "\n".join(given[name]) for name in EXPECTATIONS}
    return CaseDraft(given["input"], expectations, given.get("held_out"), where)


@describe_post("Add a golden case", {201: Case})
class CasesView(MembersOnly, ActionView):
    body = NewCase

    @extend_schema(
        summary="List an agent's golden cases",
        operation_id="agents_cases_list",
        parameters=[PageQuery],
        responses=list_of(Case),
    )
    def get(self, request: Request, agent: str) -> Response:
        owner = selectors.owner_of_cases(self.actor, agent)
        return list_reply(request, selectors.cases(self.actor).filter(agent=owner), Case)

    def perform(self, body: dict[str, Any], agent: str) -> Outcome:
        case = cases.save_case(self.actor, agent, _draft(body))
        return 201, [case.agent_id, case.id]

    def reply(self, status: int, result: Any) -> Response:
        return Response(Case(selectors.case(self.actor, *result)).data, status)


@describe_post("Add golden cases, or replace those with the same input; all or none", ImportedCases)
class BatchView(MembersOnly, ActionView):
    body = NewCases

    def perform(self, body: dict[str, Any], agent: str) -> Outcome:
        drafts = [_draft(each, f"Case {number}") for number, each in enumerate(body["cases"], 1)]
        return 200, ImportedCases(cases.import_cases(self.actor, agent, drafts)).data


class CaseView(MembersOnly):
    @extend_schema(summary="Read a golden case", responses=Case)
    def get(self, request: Request, agent: str, id: str) -> Response:
        owner = selectors.owner_of_cases(self.actor, agent)
        return Response(Case(selectors.case(self.actor, owner.id, id)).data)

    @extend_schema(summary="Replace a golden case", request=NewCase, responses=Case)
    def put(self, request: Request, agent: str, id: str) -> Response:
        draft = _draft(checked(NewCase, request.data))
        return Response(Case(cases.save_case(self.actor, agent, draft, id)).data)

    @extend_schema(summary="Remove a golden case", responses={204: None})
    def delete(self, request: Request, agent: str, id: str) -> Response:
        cases.remove_case(self.actor, agent, id)
        return Response(status=204)
