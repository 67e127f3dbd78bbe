"""Reads of channels and the delivery log, which are for admins."""

from django.db.models import QuerySet

from governance.notifications.audiences import preferences_of
from governance.notifications.models import Channel, Delivery, State
from governance.notifications.topics import TEST, TOPICS, Audience, Topic
from memory.errors import Invalid, NotFound
from memory.workspaces.actors import Actor


def topics() -> list[Topic]:
    """Those that can be chosen."""
    return [topic for _, topic in sorted(TOPICS.items()) if topic is not TEST]


def own_topics(actor: Actor) -> list[Topic]:
    """Those by which this person's roles could get them an e-mail, or which have named them."""
    if actor.member is None:
        return []
    met = set(
        Delivery.objects.filter(member=actor.member).values_list("topic", flat=True).distinct()
    )
    met.update(preferences_of(actor.member).muted_topics)
    is_in = {Audience.ADMINS: actor.is_admin, Audience.REVIEWERS: actor.is_reviewer}
    return [topic for topic in topics() if is_in[topic.audience] or topic.name in met]


def channels(actor: Actor) -> QuerySet[Channel]:
    actor.require_admin("manage channels")
    return Channel.objects.filter(workspace=actor.workspace).order_by("id")


def channel(actor: Actor, channel_id: str) -> Channel:
    found = channels(actor).filter(id=channel_id).first()
    if found is None:
        raise NotFound("There is no such channel.")
    return found


def deliveries(actor: Actor, *, channel: str = "", state: str = "") -> QuerySet[Delivery]:
    actor.require_admin("see the delivery log")
    found = Delivery.objects.filter(workspace=actor.workspace)
    found = found.select_related("channel", "member__user").order_by("-id")
    if state and state not in State.values:
        raise Invalid(f"The state is one of: {', '.join(State.values)}.")
    if state:
        found = found.filter(state=state)
    return found.filter(channel=channel) if channel else found


def delivery(actor: Actor, delivery_id: str) -> Delivery:
    found = deliveries(actor).filter(id=delivery_id).first()
    if found is None:
        raise NotFound("There is no such delivery. It may have been pruned.")
    return found
