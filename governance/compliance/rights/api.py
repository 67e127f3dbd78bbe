from typing import Any

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from governance.compliance.models import RequestStatus, RequestType, Undecided, Why
from governance.compliance.rights import actions, selectors
from governance.compliance.rights.downloads import download
from governance.compliance.rights.identifiers import Use
from governance.compliance.rights.preview import previewed
from memory.web.pagination import PageQuery, list_of, list_reply, one_page
from memory.web.serializers import Body, ChoiceOrNull, Extended, Flag, Number, Reply, Text
from memory.workspaces.api.base import ActionView, ApiView, FileView, describe_post
from memory.workspaces.api.idempotency import Outcome


class SubjectRequest(Reply):
    id = Text()
    reference = Text(source="case", help_text="The case reference, which outlives an erasure.")
    type = serializers.ChoiceField(RequestType.values)
    status = serializers.ChoiceField(RequestStatus.values)
    detail = Text(help_text="Why it was refused, is held, waits or failed.")
    subject = Text(
        source="subject.known_as",
        allow_null=True,
        help_text="Null once the subject has been erased.",
    )
    warnings = serializers.ListField(child=Text(), help_text="What to know or do before answering.")
    received_on = serializers.DateField()
    due_on = serializers.DateField()
    overdue = serializers.BooleanField(source="is_overdue")
    identity_checked = serializers.BooleanField(source="is_identity_checked")
    progress = serializers.DictField(help_text="`phase`, `done` and `total`.")
    result = serializers.DictField(help_text="What was done. For an erasure, its receipt.")
    ends_at = serializers.DateTimeField(allow_null=True, help_text="When its export expires.")


class PreviewIdentifier(Reply):
    id = Text(source="known.id")
    text = Text(source="known.text")
    use = serializers.ChoiceField(
        [*Use],
        source="known.use",
        help_text="One that is `offered` from their own records, or that an agent added "
        "`late`, counts only once it is included.",
    )
    is_ordinary = serializers.BooleanField(
        help_text="Outside their own data, it counts only in items that are included by id."
    )
    supplied_by = Text()
    is_self_reported = serializers.BooleanField()
    matches = Number(min_value=0)
    included = serializers.BooleanField()


class PreviewItem(Reply):
    id = Text(source="item.group")
    type = Text(source="noun")
    why = serializers.ChoiceField(Why.values, source="item.why")
    excerpt = Text()
    rows = Number(help_text="Its versions, copies and parts, all of which one choice covers.")
    identifiers = serializers.ListField(child=Text())
    may_be_namesake = serializers.BooleanField(source="item.may_be_namesake")
    included = serializers.BooleanField()
    undecided = ChoiceOrNull(
        Undecided.values, help_text="Why a match counts only if this item is included by id."
    )
    sent = serializers.ListField(
        child=Text(), required=False, help_text="For an export, all the text of it that is sent."
    )


class Preview(Reply):
    warnings = serializers.ListField(child=Text())
    identifiers = PreviewIdentifier(many=True)
    total = Number(min_value=0)
    items = PreviewItem(many=True)
    next = serializers.URLField(allow_null=True, help_text="More items.")


class RequestActionView(ActionView):
    """Its stored result is an id, so that no reply keeps the subject's own."""

    def reply(self, status: int, result: Any) -> Response:
        return Response(SubjectRequest(selectors.request(self.actor, result)).data, status)


class NewRequest(Body):
    type = serializers.ChoiceField(RequestType.values)
    subject = Text()
    received_on = serializers.DateField(default=None, allow_null=True)
    reference = Text(default="", help_text="It must not name the person. By default, one is made.")
    new_subject = Flag(
        default=False, help_text="Take the id as it is, though it resembles someone else's."
    )


@describe_post("Register a subject's request", {201: SubjectRequest})
class RequestsView(RequestActionView):
    body = NewRequest

    @extend_schema(
        operation_id="subject_requests_list",
        summary="List the register",
        parameters=[PageQuery],
        responses=list_of(SubjectRequest),
    )
    def get(self, request: Request) -> Response:
        return list_reply(request, selectors.requests(self.actor), SubjectRequest)

    def perform(self, body: dict[str, Any]) -> Outcome:
        kind, is_new = RequestType(body.pop("type")), body.pop("new_subject")
        return 201, actions.register(self.actor, kind, **body, is_new=is_new).id


class RequestView(ApiView):
    @extend_schema(summary="Read a request", responses=SubjectRequest)
    def get(self, request: Request, id: str) -> Response:
        return Response(SubjectRequest(selectors.request(self.actor, id)).data)


class PreviewView(ApiView):
    @extend_schema(
        summary="Find what a request would touch", parameters=[PageQuery], responses=Preview
    )
    def get(self, request: Request, id: str) -> Response:
        found = actions.preview(self.actor, id, search_again="cursor" not in request.query_params)
        items = selectors.items(self.actor, found)
        page, following = one_page(request, items, key="group", usual_size=500)
        shown = (
            Extended(each, excerpt="\n".join(each.excerpts), rows=len(each.rows))
            for each in previewed(found, page)
        )
        identifiers = selectors.identifier_uses(self.actor, found)
        preview = {"identifiers": identifiers, "total": items.count(), "items": shown}
        return Response(Preview(preview | {"next": following, "warnings": found.warnings}).data)


class Execution(Body):
    choices = serializers.DictField(
        child=serializers.ChoiceField(["include", "exclude"]),
        default=dict,
        help_text="By the id of an item or an identifier. The preview shows the defaults.",
    )
    corrections = serializers.DictField(child=Text(), default=dict, help_text="New text, by item.")


@describe_post("Carry out a request, in the background", {202: SubjectRequest})
class ExecuteView(RequestActionView):
    body = Execution

    def validated(self) -> dict[str, Any]:
        # Here, since a job could not be waited for inside the transaction of an Idempotency-Key.
        body = super().validated()
        actions.search_for_unknown(
            self.actor, self.kwargs["id"], [*body["choices"], *body["corrections"]]
        )
        return body

    def perform(self, body: dict[str, Any], id: str) -> Outcome:
        choices = {key: actions.Choice(choice) for key, choice in body["choices"].items()}
        return 202, actions.execute(
            self.actor, id, choices=choices, corrections=body["corrections"]
        ).id


class DownloadView(FileView):
    @extend_schema(
        summary="Download the export, or the erasure's receipt",
        responses={(200, "application/zip"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, id: str) -> FileResponse:
        return download(self.actor, id)


class Grounds(Body):
    reason = Text()


@describe_post("Extend a request's deadline by two months", SubjectRequest)
class ExtendView(RequestActionView):
    body = Grounds

    def perform(self, body: dict[str, Any], id: str) -> Outcome:
        return 200, actions.extend(self.actor, id, body["reason"]).id


@describe_post("Refuse a request", SubjectRequest)
class RefuseView(RequestActionView):
    body = Grounds

    def perform(self, body: dict[str, Any], id: str) -> Outcome:
        return 200, actions.refuse(self.actor, id, body["reason"]).id


class IdentityCheck(Body):
    note = Text()


@describe_post("Note how the requester's identity was checked", SubjectRequest)
class IdentityView(RequestActionView):
    body = IdentityCheck

    def perform(self, body: dict[str, Any], id: str) -> Outcome:
        return 200, actions.note_identity(self.actor, id, body["note"]).id


@describe_post("Lift a restriction", SubjectRequest)
class LiftRestrictionView(RequestActionView):
    def perform(self, body: dict[str, Any], id: str) -> Outcome:
        return 200, actions.lift_restriction(self.actor, id).id
