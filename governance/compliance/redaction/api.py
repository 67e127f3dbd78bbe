from typing import Any

from rest_framework import serializers

from governance.compliance.redaction.actions import redact_span
from memory.web.serializers import Body, Flag, Number, Reply, Text
from memory.workspaces.api.base import ActionView, describe_post
from memory.workspaces.api.idempotency import Outcome


class NewRedaction(Body):
    target = Text(
        help_text="A record, an entry (live or proposed), a comment, or a proposal's rationale."
    )
    start = Number(min_value=0, help_text="In code points of its text.")
    end = Number()
    reason = Text()
    with_copies = Flag(
        default=False, help_text="Also take the words out of the copies that the reply would list."
    )


class RedactionCopy(Reply):
    id = Text()
    type = Text(source="noun")
    held = serializers.BooleanField(source="is_held")


class Redaction(Reply):
    id = Text(source="redaction.id")
    target = Text(source="redaction.target")
    copies = RedactionCopy(
        source="left",
        many=True,
        help_text="Related records, runs, entries and proposals that still hold the words.",
    )


@describe_post("Replace a span with a visible mark, at once and for good", {201: Redaction})
class RedactionsView(ActionView):
    body = NewRedaction

    def perform(self, body: dict[str, Any]) -> Outcome:
        return 201, Redaction(redact_span(self.actor, body.pop("target"), **body)).data
