"""What there is to be told. Each app declares topics and digest lines in its ``topics`` module."""

import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from django.conf import settings
from django.db import connection
from django.utils.encoding import iri_to_uri

from audit.log import refuse_text
from governance.notifications.audiences import Audience, preferences_of, reachable
from governance.notifications.models import FAILURES_TO_FLAG, Channel, Delivery
from memory.jobs.queue import enqueue, enqueue_once
from memory.workspaces.actors import Actor
from memory.workspaces.models import Member

__all__ = ["Audience", "Line", "Topic", "digest_lines"]

POST = "notifications.post"
MAIL = "notifications.mail"

_PATH = re.compile(r"/[\w./%?=&#~+:,-]*", re.ASCII)


class Line(NamedTuple):
    """A line of the digest: fixed words and counts, never memory or a name that an agent chose."""

    text: str
    link: str


LineSource = Callable[[Actor], Iterable[Line]]

TOPICS: dict[str, "Topic"] = {}
LINE_SOURCES: list[LineSource] = []


def digest_lines(source: LineSource) -> LineSource:
    """Register a function that the daily digest calls as each recipient, whatever their roles."""
    LINE_SOURCES.append(source)
    return source


@dataclass(frozen=True)
class Topic:
    """``title`` is all the prose that a message has."""

    name: str
    title: str
    audience: Audience = Audience.REVIEWERS

    def __post_init__(self) -> None:
        if TOPICS.setdefault(self.name, self) != self:
            raise ValueError(f"The topic {self.name} is declared twice.")

    def announce(
        self,
        actor: Actor,
        target: str,
        *,
        link: str,
        document: str | None = "",
        urgent: bool = False,
        people: Iterable[str] | None = None,
        **data: object,
    ) -> None:
        """Tell the channels that take this topic, once the caller's transaction commits.

        What is urgent is also e-mailed to the audience, or else to the user ids in ``people``, but
        never to the actor. ``link`` is a path made of ids. ``data`` is ids, enum words and numbers.
        """
        if not connection.in_atomic_block:
            raise RuntimeError("A message must commit together with the change that it tells of.")
        if not _PATH.fullmatch(link := iri_to_uri(link)):
            raise ValueError("A message's link is a path on this server.")
        refuse_text([target, document, *data, *(v for v in data.values() if not _is_fraction(v))])
        document, workspace = document or "", actor.workspace
        message = partial(
            Delivery.objects.create,
            workspace=workspace,
            topic=self.name,
            target=target,
            document=document,
            link=link,
            data=data,
        )
        for channel in Channel.objects.filter(workspace=workspace, paused_at=None):
            if channel.takes(self.name):
                message(channel=channel)
                enqueue(POST, channel.id, workspace=workspace.id)
        if urgent and settings.SENDS_MAIL and (members := self._readers(actor, document, people)):
            for member in members:
                message(member=member, is_personal=people is not None)
            enqueue_once(MAIL, workspace.id, workspace=workspace.id)

    def is_for(self, member: Member, document: str, *, is_personal: bool) -> bool:
        if self.name in preferences_of(member).muted_topics:
            return False
        return is_personal or self.audience.includes(member, document)

    def _readers(self, actor: Actor, document: str, people: Iterable[str] | None) -> list[Member]:
        members = reachable().filter(workspace=actor.workspace).exclude(user=actor.id)
        if people is not None:
            members = members.filter(user__in=list(people))
        return [m for m in members if self.is_for(m, document, is_personal=people is not None)]


def _is_fraction(value: object) -> bool:
    return isinstance(value, float) and math.isfinite(value)


TEST = Topic("channel.test", "This is a test message", Audience.ADMINS)
CHANNEL_FAILING = Topic("channel.failing", "A notification channel keeps failing", Audience.ADMINS)


@digest_lines
def _failing_channels(actor: Actor) -> Iterable[Line]:
    if actor.is_admin:
        channels = Channel.objects.filter(workspace=actor.workspace)
        for channel in channels.filter(failures_in_a_row__gte=FAILURES_TO_FLAG):
            yield Line(f"{CHANNEL_FAILING.title}.", channel.get_absolute_url())
