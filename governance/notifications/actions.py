from collections.abc import Iterable
from datetime import timedelta

from django.utils import timezone

from governance.notifications import events, selectors, send_webhooks
from governance.notifications.models import Channel, Delivery, Format, Preferences, State, expiry
from governance.notifications.topics import MAIL, POST, TEST
from memory.clean_input import clean_name
from memory.errors import Conflict, Forbidden, Invalid, TooMany
from memory.jobs.queue import enqueue, enqueue_once
from memory.web import allowed_addresses, signatures
from memory.web.encryption import encrypt
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked

MOST_CHANNELS = 20
OVERLAP = timedelta(hours=24)


def add_channel(
    actor: Actor, name: str, format: str, url: str, topics: Iterable[str] = ()
) -> tuple[Channel, str]:
    """Also gives a webhook's signing secret. Only now can that be read."""
    actor.require_admin("add channels")
    if format not in Format.values:
        raise Invalid(f"The format is one of: {', '.join(Format.values)}.")
    secret = signatures.new_secret() if format == Format.WEBHOOK else ""
    channel = Channel(
        workspace=actor.workspace,
        name=clean_name(name, "A channel's name"),
        format=format,
        topics=_known_topics(topics),
        encrypted_secret=encrypt(secret),
    )
    _point(channel, url)
    with locked(actor.workspace):
        if selectors.channels(actor).count() >= MOST_CHANNELS:
            raise TooMany(f"A workspace has up to {MOST_CHANNELS} channels. Delete one first.")
        channel.save()
        events.CHANNEL_ADDED.record(actor, channel.id, format=format, topics=channel.topics)
    return channel, secret


def change_channel(
    actor: Actor,
    channel_id: str,
    *,
    name: str | None = None,
    url: str | None = None,
    topics: Iterable[str] | None = None,
) -> Channel:
    with locked(actor.workspace):
        channel = selectors.channel(actor, channel_id)
        changed = ["name", "topics"]
        if name is not None:
            channel.name = clean_name(name, "A channel's name")
        if topics is not None:
            channel.topics = _known_topics(topics)
        if url is not None:
            _point(channel, url)
            channel.failures_in_a_row, channel.rests_until = 0, timezone.now()
            changed += ["encrypted_url", "url_hint", "failures_in_a_row", "rests_until"]
        channel.save(update_fields=changed)
        events.CHANNEL_CHANGED.record(actor, channel.id, topics=channel.topics, moved=bool(url))
    return channel


def set_paused(actor: Actor, channel_id: str, paused: bool) -> Channel:
    """A paused channel gets no new messages. Those that were waiting go out when it resumes."""
    with locked(actor.workspace):
        channel = selectors.channel(actor, channel_id)
        if paused != bool(channel.paused_at):
            channel.paused_at, channel.failures_in_a_row = timezone.now() if paused else None, 0
            channel.save(update_fields=["paused_at", "failures_in_a_row"])
            (events.CHANNEL_PAUSED if paused else events.CHANNEL_RESUMED).record(actor, channel.id)
    return channel


def rotate_secret(actor: Actor, channel_id: str, *, overlap: bool = True) -> tuple[Channel, str]:
    """With ``overlap``, the old secret signs too for a while, so the receiver misses nothing."""
    secret = signatures.new_secret()
    with locked(actor.workspace):
        channel = selectors.channel(actor, channel_id)
        if channel.format != Format.WEBHOOK:
            raise Conflict("A chat channel has no signing secret. Give it a new address instead.")
        channel.encrypted_old_secret = channel.encrypted_secret if overlap else ""
        channel.old_secret_until = timezone.now() + OVERLAP if overlap else None
        channel.encrypted_secret = encrypt(secret)
        channel.save(update_fields=["encrypted_secret", "encrypted_old_secret", "old_secret_until"])
        events.SECRET_ROTATED.record(actor, channel.id, overlap=overlap)
    return channel, secret


def delete_channel(actor: Actor, channel_id: str) -> None:
    with locked(actor.workspace):
        selectors.channel(actor, channel_id).delete()
        events.CHANNEL_DELETED.record(actor, channel_id)


def send_test(actor: Actor, channel_id: str) -> Delivery:
    """Call the channel now, once, even if it is paused. The delivery says how that went."""
    with locked(actor.workspace):
        channel = selectors.channel(actor, channel_id)
        delivery = channel.deliveries.create(
            workspace=actor.workspace,
            topic=TEST.name,
            target=channel.id,
            link=channel.get_absolute_url(),
            due_at=expiry(),  # no worker is to take it
        )
        events.CHANNEL_TESTED.record(actor, channel.id)
    send_webhooks.attempt(channel, delivery, is_test=True)
    return delivery


def redeliver(actor: Actor, delivery_id: str) -> Delivery:
    """Send it now, under the same id, with all its retries ahead of it again."""
    with locked(actor.workspace):
        delivery = selectors.delivery(actor, delivery_id)
        channel, now = delivery.channel, timezone.now()
        if channel and channel.paused_at:
            raise Conflict("The channel is paused. Resume it first.")
        if not delivery.may_be_sent_again:
            raise Conflict("An e-mail is sent again only if it has failed.")
        delivery.state, delivery.attempts, delivery.outcome = State.PENDING, 0, ""
        delivery.due_at, delivery.expires_at = now, expiry()
        delivery.save()
        recipient = delivery.member.user_id if delivery.member else str(delivery.channel_id)
        events.REDELIVERED.record(actor, recipient, delivery=delivery.id)
        if channel:
            selectors.channels(actor).filter(id=channel.id).update(rests_until=now)
            enqueue(POST, channel.id, workspace=actor.workspace_id)
        else:
            enqueue_once(MAIL, actor.workspace_id, workspace=actor.workspace_id)
    return delivery


def set_preferences(
    actor: Actor, *, muted_topics: Iterable[str], wants_digest: bool, digest_hour: int
) -> None:
    if actor.member is None:
        raise Forbidden("Only a member has preferences.")
    if not 0 <= digest_hour <= 23:
        raise Invalid("The digest's hour is from 0 to 23.")
    chosen = {
        "muted_topics": _known_topics(muted_topics),
        "wants_digest": wants_digest,
        "digest_hour": digest_hour,
    }
    with locked(actor.workspace):
        Preferences.objects.update_or_create(member_id=actor.member.id, defaults=chosen)
        events.PREFERENCES_SET.record(
            actor, actor.id, muted=chosen["muted_topics"], digest=wants_digest
        )


def _point(channel: Channel, url: str) -> None:
    parts = allowed_addresses.parse_url(url.strip(), is_secret=True)
    channel.encrypted_url = encrypt(parts._replace(fragment="").geturl())
    # Some services put the key in the host's first label.
    labels = parts.netloc.split(".")
    if len(labels) > 2 and not labels[0].isdigit():
        labels[:-2] = ["…"]
    channel.url_hint = f"{parts.scheme}://{'.'.join(labels)}/…"


def _known_topics(names: Iterable[str]) -> list[str]:
    known, wanted = [topic.name for topic in selectors.topics()], set(names)
    if unknown := wanted.difference(known):
        raise Invalid(f"There is no topic {min(unknown)[:80]!r}. They are: {', '.join(known)}.")
    return sorted(wanted)
