"""What the proposal routes accept."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from governance.proposals.drafts import Draft
from governance.proposals.models import Status, Verdict
from memory import limits
from memory.documents.models import KIND_CHOICES
from memory.formats.skills import File
from memory.web.pagination import PageQuery
from memory.web.serializers import Base64, Body, Flag, Number, Text

#: Text, or bytes and whether they are executable. None leaves that as it was.
Content = str | tuple[bytes, bool | None]

#: For each operation, the fields that it needs and those that it may have.
_OPERATIONS: dict[str, tuple[set[str], set[str]]] = {
    "add": ({"text"}, {"after"}),
    "replace": ({"entry", "text"}, set()),
    "remove": ({"entry"}, set()),
    "move": ({"entry", "after"}, set()),
}


class Operation(Body):
    op = serializers.ChoiceField(list(_OPERATIONS))
    entry = Text(required=False, help_text="What to replace, remove or move.")
    text = Text(required=False, help_text="For add and replace.")
    after = Text(
        required=False,
        allow_null=True,
        help_text="The entry to follow. Null means first; left out of an add, last.",
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        op = attrs["op"]
        needed, optional = _OPERATIONS[op]
        faults = dict.fromkeys(needed - attrs.keys(), f"{op} needs this field.")
        faults |= dict.fromkeys(attrs.keys() - needed - optional - {"op"}, f"Not a field of {op}.")
        if faults:
            raise serializers.ValidationError(faults)
        return attrs


@extend_schema_field(
    {
        "oneOf": [
            {"type": "string"},
            {
                "type": "object",
                "properties": {"base64": {"type": "string"}, "executable": {"type": "boolean"}},
                "required": ["base64"],
            },
        ]
    }
)
class FileContent(serializers.Field[Content, Any, Any, Any]):
    def to_internal_value(self, data: Any) -> Content:
        match data:
            case str():
                return data
            case {"base64": str(encoded)} if len(data) == 1:
                return Base64().to_internal_value(encoded), None
            case {"base64": str(encoded), "executable": bool(executable)} if len(data) == 2:
                return Base64().to_internal_value(encoded), executable
        raise serializers.ValidationError(
            'A file is text, {"base64": "...", "executable"?: true or false}, or null to remove it.'
        )


class NewRevision(Body):
    document = Text(required=False, help_text="If given, it must be the proposal's own.")
    kind = serializers.ChoiceField(KIND_CHOICES, required=False, allow_null=True)
    subject = Text(required=False, allow_null=True, help_text="Whom a core block is about.")
    base_version = Number(
        min_value=0,
        required=False,
        allow_null=True,
        help_text="The version that you read. Required if the document exists.",
    )
    rationale = Text(help_text="Why. It is shown to reviewers and never becomes part of the text.")
    evidence = serializers.ListField(
        child=Text(), default=list, max_length=limits.EVIDENCE, help_text="Ids of records."
    )
    text = Text(required=False, allow_blank=True, help_text="The whole new text.")
    files = serializers.DictField(
        child=FileContent(allow_null=True),
        required=False,
        help_text="A skill's changed files, by path; null removes one. Or a `file`, by its name.",
    )
    changes = serializers.ListField(child=Operation(), required=False, max_length=limits.CHANGES)


class NewProposal(NewRevision):
    document = Text(help_text="An id or a name. A new name, with `kind`, proposes a new document.")
    agent = Text(required=False, help_text="For a person: the agent whose document is meant.")
    path = Text(required=False, help_text="For a new `file`: where it goes in a checkout.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "path" in attrs and (attrs.get("kind") != "file" or attrs.get("base_version")):
            raise serializers.ValidationError({"path": "Only a new file is given a path here."})
        return attrs


def draft_in(body: dict[str, Any]) -> Draft:
    files = body.get("files")
    return Draft(
        rationale=body["rationale"],
        base_version=body.get("base_version"),
        evidence=body["evidence"],
        text=body.get("text"),
        path=body.get("path", ""),
        operations=body.get("changes"),
        files=files and {path: _file(path, content) for path, content in files.items()},
    )


def _file(path: str, content: Content | None) -> File | None:
    if isinstance(content, tuple):
        data, executable = content
        return File.from_bytes(data, path, executable)
    return None if content is None else File(text=content)


class NewDecision(Body):
    decision = serializers.ChoiceField(Verdict.values)
    revision = Number(help_text="The revision that you read.")
    reason = Text(default="", allow_blank=True, allow_null=True, help_text="The agent reads this.")
    waive = serializers.DictField(
        child=Text(), default=dict, help_text="For each warning's id, why it is acceptable."
    )
    close = serializers.ListField(
        child=Text(),
        required=False,
        max_length=1000,
        help_text="Ids of proposals in its group to close when it applies. By default, those that "
        "add the same in other words.",
    )


class NewComment(Body):
    text = Text()
    entry = Text(default="")


class Rationale(Body):
    rationale = Text()


class Rollback(Rationale):
    version = Number()


class Attachment(Rationale):
    agent = Text(help_text="A name or an id.")


class EntryLock(Body):
    entry = Text()
    locked = Flag(default=True)


class Revocation(Body):
    entry = Text()
    reason = Text()


class ProposalQuery(PageQuery):
    status = serializers.ChoiceField([*Status.values, "open"], required=False)
