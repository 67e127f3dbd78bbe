from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from governance.compliance.holds.actions import lift_hold, place_hold
from governance.compliance.holds.selectors import holds_in_force
from memory.web.pagination import PageQuery, list_of, list_reply
from memory.web.serializers import Body, Extended, Flag, Reply, Text
from memory.workspaces.api.base import ActionView, describe_post
from memory.workspaces.api.idempotency import Outcome


class HoldChange(Body):
    subject = Text()
    held = Flag(default=True, help_text="False lifts a hold.")
    reason = Text(default="")
    hold = Text(default="", help_text="Which to lift, if there are several.")
    new_subject = Flag(default=False, help_text="Hold an id that no agent has used yet.")


class LegalHold(Reply):
    id = Text(help_text="Of the hold that was placed or lifted.")
    held = serializers.BooleanField(help_text="Whether any hold stands now.")


class HoldInForce(Reply):
    id = Text()
    subject = Text(source="subject.external_id")
    reason = Text()
    placed_at = serializers.DateTimeField()


@describe_post("Place or lift a legal hold", LegalHold)
class HoldsView(ActionView):
    body = HoldChange

    @extend_schema(
        summary="List the holds in force", parameters=[PageQuery], responses=list_of(HoldInForce)
    )
    def get(self, request: Request) -> Response:
        return list_reply(request, holds_in_force(self.actor), HoldInForce)

    def perform(self, body: dict[str, Any]) -> Outcome:
        if body["held"]:
            hold = place_hold(
                self.actor, body["subject"], body["reason"], is_new=body["new_subject"]
            )
        else:
            hold = lift_hold(self.actor, body["subject"], body["hold"])
        return 200, LegalHold(Extended(hold, held=hold.subject.held_at is not None)).data
