"""The daily digest: when each member's is due, and what it says."""

import logging
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from governance.notifications.audiences import reachable
from governance.notifications.messages import DIGEST
from governance.notifications.models import Delivery, Preferences
from governance.notifications.topics import LINE_SOURCES, MAIL, Line
from memory.errors import Forbidden
from memory.jobs.queue import enqueue_once
from memory.workspaces.actors import Actor, Via
from memory.workspaces.models import Member

logger = logging.getLogger(__name__)

#: So that one which is still being retried does not arrive beside the next.
WORTH_SENDING_FOR = timedelta(hours=20)


def store_due() -> None:
    if not settings.SENDS_MAIL:
        return
    now = timezone.now()
    newcomers = reachable().filter(preferences=None)
    Preferences.objects.bulk_create(
        [Preferences(member_id=member.id) for member in newcomers], ignore_conflicts=True
    )
    due = Preferences.objects.filter(
        Q(last_digest_on=None) | Q(last_digest_on__lt=now.date()),
        wants_digest=True,
        digest_hour__lte=now.hour,
    )
    for member in reachable().filter(preferences__in=due):
        with transaction.atomic():
            # Of several workers, only one changes the row.
            if due.filter(member=member).update(last_digest_on=now.date()):
                Delivery.objects.create(
                    member=member,
                    workspace=member.workspace,
                    topic=DIGEST,
                    target=member.user_id,
                    link=member.workspace.get_absolute_url(),
                    expires_at=now + WORTH_SENDING_FOR,
                )
                enqueue_once(MAIL, member.workspace_id, workspace=member.workspace_id)


def lines_for(member: Member) -> list[Line]:
    actor = Actor.person(member, Via.JOB)
    lines: list[Line] = []
    for source in LINE_SOURCES:
        try:
            lines += source(actor)
        except Forbidden:
            continue
        except Exception:  # a fault in one part must not silence the rest
            logger.exception("A part of the digest failed.")
            link = member.workspace.get_absolute_url()
            lines.append(Line("A part of this digest could not be worked out.", link))
    return lines
