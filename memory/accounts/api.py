"""Members and invitations. As on the pages, people join by invitation, and never by name."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from memory.accounts import selectors, throttle
from memory.accounts.actions import invitations
from memory.documents import selectors as documents
from memory.documents.actions import limit_reviewer
from memory.web.pagination import PageQuery, list_of, list_reply, one_page, whole_list
from memory.web.serializers import Body, Extended, Flag, Reply, Text
from memory.workspaces import models
from memory.workspaces import selectors as people
from memory.workspaces.actions import members
from memory.workspaces.actors import Actor
from memory.workspaces.api.administration import MembersOnly, checked
from memory.workspaces.api.base import ActionView, describe_post
from memory.workspaces.api.idempotency import Outcome


def _roles(**options: Any) -> serializers.ListField:
    role = serializers.ChoiceField(models.Role.values)
    return serializers.ListField(child=role, min_length=1, **options)


class MemberChange(Body):
    roles = _roles(required=False, help_text="They replace those held.")
    documents = serializers.ListField(
        child=Text(),
        required=False,
        allow_null=True,
        help_text="Names or ids, to limit a reviewer to. Null lifts the limit.",
    )


class Member(Reply):
    id = Text(source="user_id")
    name = Text(source="user.username")
    roles = serializers.ListField(child=Text())
    limited = Flag(help_text="As a reviewer, to `documents`.")
    documents = serializers.ListField(child=Text(), help_text="Ids, of those that you may see.")
    created_at = serializers.DateTimeField()


def _with_rights(actor: Actor, listed: Sequence[models.Member]) -> list[Extended]:
    roles = people.roles_by_user(actor)
    granted = documents.documents(actor).filter(grants__user__in=[each.user_id for each in listed])
    grants = list(granted.order_by("id").values_list("grants__user", "id").distinct())
    return [
        Extended(
            each,
            roles=roles.get(each.user_id, []),
            documents=[document for user, document in grants if user == each.user_id],
        )
        for each in listed
    ]


class MembersView(MembersOnly):
    @extend_schema(
        summary="List members",
        operation_id="members_list",
        parameters=[PageQuery],
        responses=list_of(Member),
    )
    def get(self, request: Request) -> Response:
        page, following = one_page(request, people.members(self.actor), key="user_id")
        return Response(whole_list(Member, _with_rights(self.actor, page)) | {"next": following})


class MemberView(MembersOnly):
    @extend_schema(summary="Read a member", responses=Member)
    def get(self, request: Request, member: str) -> Response:
        (found,) = _with_rights(self.actor, [people.member(self.actor, member)])
        return Response(Member(found).data)

    @extend_schema(summary="Change a member's roles", request=MemberChange, responses=Member)
    def patch(self, request: Request, member: str) -> Response:
        self.actor.require_admin("change members")
        body = checked(MemberChange, request.data)
        with transaction.atomic():
            if "documents" in body:
                limit_reviewer(self.actor, member, body["documents"])
            # Last, since a loss of roles goes into the ledger, which is not rolled back.
            if "roles" in body:
                members.set_roles(self.actor, member, body["roles"])
        return self.get(request, member)

    @extend_schema(summary="Remove a member, and end their tokens", responses={204: None})
    def delete(self, request: Request, member: str) -> Response:
        members.remove_member(self.actor, member)
        return Response(status=204)


class NewInvitation(Body):
    email = Text()
    roles = _roles()


class Invitation(Reply):
    id = Text()
    email = Text()
    roles = serializers.ListField(child=Text())
    mailed = Flag(help_text="A mail server took it.")
    created_at = serializers.DateTimeField()
    expires_at = serializers.DateTimeField()


class InvitationWithLink(Invitation):
    link = Text(
        allow_null=True,
        help_text="To pass on yourself, if it was not mailed. An idempotent retry gets null.",
    )


@describe_post("Invite someone, in place of any earlier invitation", {201: InvitationWithLink})
class InvitationsView(MembersOnly, ActionView):
    body = NewInvitation
    unsent: invitations.Unsent | None = None

    @extend_schema(
        summary="List open invitations", parameters=[PageQuery], responses=list_of(Invitation)
    )
    def get(self, request: Request) -> Response:
        return list_reply(request, selectors.invitations(self.actor), Invitation)

    def check_throttles(self, request: Request) -> None:
        if request.method == "POST" and self.actor.is_admin:
            throttle.count(request._request, "invite", user=self.actor.user)

    def perform(self, body: dict[str, Any]) -> Outcome:
        self.unsent = invitations.store(self.actor, body["email"], body["roles"])
        return 201, self.unsent.invitation.id

    def reply(self, status: int, result: Any) -> Response:
        # Here the transaction has ended, and a retry has nothing to send.
        link = invitations.send(self.actor, self.unsent) if self.unsent else ""
        shown = Extended(selectors.invitation(self.actor, result), link=link or None)
        return Response(InvitationWithLink(shown).data, status)


class InvitationView(MembersOnly):
    is_emergency = True

    @extend_schema(summary="Revoke an invitation", responses={204: None})
    def delete(self, request: Request, id: str) -> Response:
        invitations.revoke(self.actor, id)
        return Response(status=204)
