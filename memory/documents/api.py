import json
import threading
from base64 import b64encode
from typing import Any

from cachetools import LRUCache, cached
from django.http import HttpResponse, HttpResponseBase
from django.utils.cache import get_conditional_response
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from memory import limits
from memory.documents import actions, selectors
from memory.documents.models import KIND_CHOICES
from memory.documents.models import Document as StoredDocument
from memory.documents.revocations import Revocations
from memory.formats.encodings import UTF_8
from memory.formats.entries import EntryData, Kind
from memory.formats.merge import render
from memory.formats.skills import is_user_only
from memory.web.pagination import PageQuery, list_of, one_page, whole_list, whole_number
from memory.web.serializers import Body, Extended, Number, Reply, Text, TextOrNull
from memory.workspaces.actions.subjects import note_viewing
from memory.workspaces.actors import Actor
from memory.workspaces.api.base import ActionView, ApiView, describe_post
from memory.workspaces.api.idempotency import Outcome


class Entry(Reply):
    id = Text()
    text = Text(help_text="With the line ends after it. Joined, a rulebook's entries are its text.")
    locked = serializers.BooleanField()
    path = TextOrNull(required=False, help_text="A skill's file, or a setting's key.")


class Document(Reply):
    id = Text()
    name = Text()
    kind = serializers.ChoiceField(KIND_CHOICES)
    version = Number()
    baseline = Number()
    owner = Text(
        source="owner_id",
        allow_null=True,
        help_text="The agent's id, or null if the document is shared.",
    )
    path = Text(
        source="short_path",
        help_text="Where it was imported from, if it was. For a skill, only its folder's name.",
    )
    location = Text(
        source="path",
        help_text="Its whole path. A skill's with no slash is in the usual folder for skills.",
    )
    text = Text(help_text="For a skill, its SKILL.md. For a file, its body, or empty if binary.")
    entries = Entry(many=True)
    files = serializers.DictField(
        required=False,
        help_text='A skill\'s files, or the one of a `file`: text, or `{"base64": ...}` if binary.',
    )
    stopped = serializers.BooleanField(
        required=False,
        help_text="Only if true: SKILL.md is revoked or restricted, so agents get no file.",
    )
    user_only = serializers.BooleanField(
        required=False,
        help_text="Only if true: the skill has `disable-model-invocation`. Offer it to no model.",
    )
    same_as_revoked = serializers.ListField(
        child=Text(),
        required=False,
        help_text="For people, and only if any: entries that have the words of a revoked one.",
    )


def file_content(entry: EntryData) -> str | dict[str, str]:
    return entry.body if entry.blob is None else {"base64": b64encode(entry.blob).decode()}


def _with_contents(actor: Actor, document: StoredDocument, number: int | None = None) -> Extended:
    contents = selectors.contents(actor, document, number)
    entries, kind = contents.entries, Kind(document.kind)
    twins = [] if actor.agent else Revocations(document).twins(contents.permitted)
    text = render(kind, entries)
    return Extended(
        document,
        user_only=(kind is Kind.SKILL and is_user_only(text)) or None,
        stopped=contents.is_stopped or None,
        same_as_revoked=[each.id for each in twins] or None,
        version=contents.number,
        text=text,
        entries=[Extended(entry, locked=entry.id in contents.locked) for entry in entries],
        files={entry.path: file_content(entry) for entry in entries} if kind.has_files else None,
    )


@cached(
    LRUCache(32 * limits.MIB, getsizeof=len),
    key=lambda actor, document, number: (document.stamp, number, actor.agent is None),
    lock=threading.Lock(),
)
def _as_json(actor: Actor, document: StoredDocument, number: int | None) -> bytes:
    shown = Document(_with_contents(actor, document, number)).data
    return json.dumps(shown, ensure_ascii=False).encode()


def document_reply(
    actor: Actor, document: StoredDocument, number: int | None = None
) -> HttpResponse:
    note_viewing(actor, [document.subject_id])
    return HttpResponse(
        _as_json(actor, document, number),
        content_type="application/json",
        headers={
            "ETag": f'"{document.stamp}-{number or document.version}"',
            "Cache-Control": "private, no-cache",
        },
    )


class DocumentsView(ApiView):
    @extend_schema(
        operation_id="documents_list",
        summary="List live documents",
        parameters=[PageQuery],
        responses=list_of(Document),
    )
    def get(self, request: Request) -> Response:
        page, following = one_page(request, selectors.listed_documents(self.actor))
        note_viewing(self.actor, [document.subject_id for document in page])
        shown = (_with_contents(self.actor, document) for document in page)
        return Response(whole_list(Document, shown) | {"next": following})


class DocumentView(ApiView):
    @extend_schema(
        summary="Read a document, by id or name",
        parameters=[OpenApiParameter("version", int, description="By default, the live one.")],
        responses={200: Document, 304: None},
    )
    def get(self, request: Request, document: str) -> HttpResponseBase:
        number = whole_number(request.query_params.get("version"), "version")
        reply = document_reply(self.actor, selectors.document(self.actor, document), number)
        return (
            get_conditional_response(request._request, etag=reply["ETag"], response=reply) or reply
        )


class ExportedFile(Reply):
    path = Text()
    base64 = Text()
    executable = serializers.BooleanField()


class DocumentFiles(Reply):
    version = Number()
    encoding = Text(help_text="Of a document that is one file.")
    files = ExportedFile(many=True)


class FilesView(ApiView):
    @extend_schema(summary="Read the live version as its files' bytes", responses=DocumentFiles)
    def get(self, request: Request, document: str) -> Response:
        found = selectors.document(self.actor, document)
        note_viewing(self.actor, [found.subject_id])
        export = selectors.export(self.actor, found, found.version)
        files = [Extended(each, base64=b64encode(each.data).decode()) for each in export.files]
        shown = Extended(found, encoding=found.encoding or UTF_8, files=files)
        return Response(DocumentFiles(shown).data)


class DocumentActionView(ActionView):
    """An action whose result is a document's id, and whose reply is that document as it is now."""

    def reply(self, status: int, result: Any) -> HttpResponseBase:
        return document_reply(self.actor, selectors.document(self.actor, result))


class NewBaseline(Body):
    version = Number()


@describe_post("Sign off a version as the baseline", Document)
class BaselineView(DocumentActionView):
    body = NewBaseline

    def perform(self, body: dict[str, Any], document: str) -> Outcome:
        return 200, actions.set_baseline(self.actor, document, body["version"]).id
