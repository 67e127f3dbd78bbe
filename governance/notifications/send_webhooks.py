"""Calling channels. One worker at a time has each, so a dead one ties up one thread at most."""

import time
from contextlib import suppress
from datetime import timedelta
from http import HTTPStatus

from django.db.models import F, QuerySet
from django.utils import timezone

from governance.notifications import events, messages, retries
from governance.notifications.models import FAILURES_TO_FLAG, Channel, Delivery, Format
from governance.notifications.topics import CHANNEL_FAILING
from memory.errors import NotFound
from memory.web import outbound, signatures
from memory.web.encryption import decrypt
from memory.web.outbound import CallFailed
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked

CALL_SECONDS = 15
#: After this long a worker leaves a backlog for later, so that other jobs get their turn.
TURN_SECONDS = 10
LEASE = timedelta(seconds=TURN_SECONDS + CALL_SECONDS + 35)
#: How long a channel is left alone after a failure that may pass: the first, second, and so on.
RESTS = [timedelta(seconds=seconds) for seconds in (5, 30, 60, 120, 300)]


def free_channels() -> QuerySet[Channel]:
    now = timezone.now()
    return Channel.objects.filter(paused_at=None, held_until__lte=now, rests_until__lte=now)


def post_due(channel_id: str) -> None:
    """Send what is due, oldest first, until the channel needs a rest or its turn is over."""
    if not free_channels().filter(id=channel_id).update(held_until=timezone.now() + LEASE):
        return
    waiting = retries.due().filter(channel=channel_id, channel__paused_at=None)
    rest, ends = timedelta(), time.monotonic() + TURN_SECONDS
    try:
        while not rest and time.monotonic() < ends:
            delivery = waiting.select_related("channel", "workspace").first()
            if delivery is None or (channel := delivery.channel) is None:
                break
            if (failure := attempt(channel, delivery)) and failure.retryable:
                usual = RESTS[min(channel.failures_in_a_row, len(RESTS) - 1)]
                rest = max(usual, retries.asked_wait(failure))
    finally:
        now = timezone.now()
        Channel.objects.filter(id=channel_id).update(held_until=now, rests_until=now + rest)


def attempt(channel: Channel, delivery: Delivery, *, is_test: bool = False) -> CallFailed | None:
    failure = None
    try:
        body = messages.body(delivery, channel.format)
        headers = _signed(channel, delivery, body) if channel.format == Format.WEBHOOK else {}
        url = decrypt(channel.encrypted_url)
        outbound.post(url, body, headers, seconds=CALL_SECONDS, attempts=1, is_secret=True)
    except CallFailed as error:
        failure = error
        # Proxies have codes of their own for a server that is down.
        failure.retryable |= (failure.status or 0) >= HTTPStatus.INTERNAL_SERVER_ERROR
    retries.settle(delivery, failure, may_retry=not is_test)
    if failure and not is_test:
        with suppress(NotFound, Channel.DoesNotExist), locked(delivery.workspace):
            _count_failure(channel.id, is_gone=failure.status == HTTPStatus.GONE)
    elif not failure and channel.failures_in_a_row:
        Channel.objects.filter(id=channel.id).update(
            failures_in_a_row=0, rests_until=timezone.now()
        )
    return failure


def _signed(channel: Channel, delivery: Delivery, body: bytes) -> dict[str, str]:
    old = decrypt(channel.encrypted_old_secret) if channel.old_secret_signs else ""
    return signatures.headers_for(
        decrypt(channel.encrypted_secret), delivery.id, body, old_secret=old
    )


def _count_failure(channel_id: str, *, is_gone: bool) -> None:
    row = Channel.objects.filter(id=channel_id)
    channel = row.get()
    system, was_failing = Actor.system(channel.workspace), channel.is_failing
    row.update(failures_in_a_row=F("failures_in_a_row") + 1)
    if is_gone and not channel.paused_at:
        row.update(paused_at=timezone.now(), failures_in_a_row=FAILURES_TO_FLAG)
        events.CHANNEL_PAUSED.record(system, channel.id)
    if not was_failing and row.get().is_failing:
        events.CHANNEL_FLAGGED.record(system, channel.id)
        link = channel.get_absolute_url()
        CHANNEL_FAILING.announce(system, channel.id, link=link, urgent=True, paused=is_gone)
