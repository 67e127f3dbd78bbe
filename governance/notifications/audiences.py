"""Who is e-mailed. It is asked when a message is stored, and again at each attempt."""

from enum import StrEnum

from django.db.models import QuerySet

from governance.notifications.models import Preferences
from memory.documents.models import Document
from memory.documents.selectors import may_review
from memory.workspaces.actors import Actor, Via
from memory.workspaces.models import Member


class Audience(StrEnum):
    REVIEWERS = "reviewers"
    ADMINS = "admins"

    def includes(self, member: Member, document_id: str) -> bool:
        actor = Actor.person(member, Via.JOB)
        if self is Audience.ADMINS:
            return actor.is_admin
        return may_review(actor, Document(id=document_id) if document_id else None)


def reachable() -> QuerySet[Member]:
    found = Member.objects.filter(user__is_active=True).exclude(user__email="")
    return found.select_related("user", "workspace", "preferences")


def preferences_of(member: Member) -> Preferences:
    return getattr(member, "preferences", None) or Preferences(member_id=member.id)
