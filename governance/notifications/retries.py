"""When a message is tried again, and when it is given up."""

import random
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from governance.notifications.models import Delivery, State
from memory.web.outbound import CallFailed

#: The schedule that Standard Webhooks suggests, as far as about a day.
GAPS = [timedelta(seconds=5), timedelta(minutes=5), timedelta(minutes=30)]
GAPS += [timedelta(hours=hours) for hours in (2, 5, 10, 10)]
LONGEST_ASKED_WAIT = timedelta(hours=6)


def due() -> QuerySet[Delivery]:
    now = timezone.now()
    found = Delivery.objects.filter(state=State.PENDING, due_at__lte=now, expires_at__gt=now)
    return found.order_by("id")


def asked_wait(failure: CallFailed) -> timedelta:
    return timedelta(seconds=min(failure.retry_after, LONGEST_ASKED_WAIT.total_seconds()))


def settle(delivery: Delivery, failure: CallFailed | None, *, may_retry: bool = True) -> None:
    """Note how an attempt went. The row may have gone meanwhile, with its channel or member."""
    now = timezone.now()
    if failure is None:
        delivery.state = State.DELIVERED
    elif may_retry and failure.retryable and delivery.attempts < len(GAPS):
        gap = GAPS[delivery.attempts] * random.uniform(1, 1.1)
        delivery.due_at = now + max(gap, asked_wait(failure))
    else:
        delivery.state = State.FAILED
    delivery.attempts += 1
    delivery.attempted_at, delivery.outcome = now, failure.detail if failure else ""
    changed = ("state", "due_at", "attempts", "attempted_at", "outcome")
    Delivery.objects.filter(id=delivery.id).update(**{n: getattr(delivery, n) for n in changed})
