"""Sending e-mail. Who may get a message, and what a digest says, is decided as it is sent."""

import smtplib
import time
from datetime import timedelta
from email.utils import parseaddr

from django.conf import settings
from django.core.mail import EmailMessage
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone

from governance.notifications import digests, messages, retries
from governance.notifications.audiences import preferences_of, reachable
from governance.notifications.models import Delivery, State
from governance.notifications.topics import TOPICS
from memory.web.outbound import CallFailed
from memory.workspaces.models import Member

#: For each person and topic, so that a flood of one thing does not silence another.
MOST_IN_A_DAY = 10
TURN_SECONDS = 10
LEASE = timedelta(minutes=2)
REST = timedelta(minutes=1)


class _Unwanted(Exception):
    """The message is not to be sent, for the reason given."""


class _ServerDown(CallFailed):
    pass


def mail_due(workspace_id: str) -> None:
    waiting = retries.due().filter(workspace=workspace_id, channel=None)
    ends = time.monotonic() + TURN_SECONDS
    for delivery in list(waiting[:500]):
        if time.monotonic() > ends:
            return
        if not waiting.filter(id=delivery.id).update(due_at=timezone.now() + LEASE):
            continue
        try:
            _send(_compose(delivery))
        except _Unwanted as why:
            Delivery.objects.filter(id=delivery.id).update(state=State.SKIPPED, outcome=str(why))
        except CallFailed as failure:
            retries.settle(delivery, failure)
            if isinstance(failure, _ServerDown):
                waiting.update(due_at=timezone.now() + REST)
                return
        else:
            retries.settle(delivery, None)


def _compose(delivery: Delivery) -> EmailMessage:
    member = reachable().filter(id=delivery.member_id or "").first()
    if member is None or not settings.SENDS_MAIL:
        raise _Unwanted("They can no longer be reached by e-mail.")
    is_digest = delivery.topic == messages.DIGEST
    title = messages.title(delivery.topic)
    context = (_digest(member) if is_digest else _urgent(member, delivery)) | {
        "title": title,
        "workspace": member.workspace,
        "base": settings.BASE_URL,
        "link": delivery.link,
    }
    preferences = messages.absolute(reverse("notifications", args=[member.workspace.slug]))
    return EmailMessage(
        f"[{member.workspace.name}] {title}",
        render_to_string("notifications/mail.txt", context | {"preferences": preferences}),
        to=[member.user.email],
        headers={
            # The same on each attempt, so that a mailbox can drop a second copy.
            "Message-ID": f"<{delivery.id}@{_domain()}>",
            "Auto-Submitted": "auto-generated",
            "List-Unsubscribe": f"<{preferences}>",
        },
    )


def _urgent(member: Member, delivery: Delivery) -> dict[str, object]:
    topic = TOPICS.get(delivery.topic)
    if not (topic and topic.is_for(member, delivery.document, is_personal=delivery.is_personal)):
        raise _Unwanted("Their roles or preferences have changed.")
    sent = Delivery.objects.filter(
        member=member,
        topic=topic.name,
        state=State.DELIVERED,
        attempted_at__gt=timezone.now() - timedelta(days=1),
    ).count()
    if sent >= MOST_IN_A_DAY:
        raise _Unwanted(f"They have had {MOST_IN_A_DAY} of these in 24 hours.")
    return {"facts": messages.facts(delivery), "is_last": sent + 1 == MOST_IN_A_DAY}


def _digest(member: Member) -> dict[str, object]:
    if not preferences_of(member).wants_digest:
        raise _Unwanted("They have turned the digest off.")
    if not (lines := digests.lines_for(member)):
        raise _Unwanted("There was nothing to tell.")
    return {"lines": lines}


def _send(mail: EmailMessage) -> None:
    try:
        mail.send()
    except smtplib.SMTPRecipientsRefused as error:
        raise _refused(max(code for code, _ in error.recipients.values())) from None
    except smtplib.SMTPDataError as error:
        raise _refused(error.smtp_code) from None
    except ValueError:
        raise CallFailed("Their address is not valid.") from None
    except OSError as error:  # smtplib's too: a wrong password is the operator's to mend
        detail = f"The mail server could not be used ({type(error).__name__})."
        raise _ServerDown(detail, retryable=True) from None


def _refused(code: int) -> CallFailed:
    return CallFailed(f"The mail server answered {code}.", retryable=code < 500)


def _domain() -> str:
    sender = parseaddr(settings.DEFAULT_FROM_EMAIL)[1].rpartition("@")[2]
    return sender if sender and sender.isascii() else "localhost"
