from typing import Any

from rest_framework import serializers

from memory import limits
from memory.web.serializers import Body, Extended, Reply, Text
from memory.workspaces.actions.subjects import ensure_subject
from memory.workspaces.api.base import ActionView, describe_post
from memory.workspaces.api.idempotency import Outcome


class NewSubject(Body):
    subject = Text(help_text="Your own id for the person.")
    identifiers = serializers.ListField(
        child=Text(),
        default=list,
        max_length=limits.IDENTIFIERS_PER_SUBJECT,
        help_text="Names, e-mail addresses and phone numbers by which text may mention them.",
    )


class Subject(Reply):
    id = Text()
    subject = Text(source="external_id")
    identifiers = serializers.ListField(
        child=Text(), help_text="An agent is shown only those that it has reported."
    )


@describe_post("Add a subject, or identifiers to one", Subject)
class SubjectsView(ActionView):
    body = NewSubject

    def perform(self, body: dict[str, Any]) -> Outcome:
        subject = ensure_subject(self.actor, body["subject"], body["identifiers"])
        sent = {text.strip() for text in body["identifiers"]}
        identifiers = [
            each.text
            for each in subject.identifiers.order_by("created_at")
            if self.actor.sees_everything
            or each.text in sent
            or (each.reporter == self.actor.id and not subject.restricted_at)
        ]
        return 200, Subject(Extended(subject, identifiers=identifiers)).data


class OfSubject(Body):
    subject = Text(allow_null=True, default=None, help_text="Your own id for the person.")
