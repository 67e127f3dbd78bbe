from datetime import datetime, timedelta

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from audit.fields import ID_LENGTH, id_field
from memory import limits
from memory.workspaces.models import Member, Workspace

FAILURES_TO_FLAG = 5
LOG_DAYS = 30
#: A little longer than all the retries take. After it, news is too stale to send.
WORTH_SENDING_FOR = timedelta(hours=36)


def expiry() -> datetime:
    return timezone.now() + WORTH_SENDING_FOR


class Format(models.TextChoices):
    SLACK = "slack", "Slack-compatible chat"
    WEBHOOK = "webhook", "Signed webhook"


class State(models.TextChoices):
    PENDING = "pending"
    DELIVERED = "delivered"
    FAILED = "failed"
    SKIPPED = "skipped"


class Channel(models.Model):
    """An address that is told of some topics."""

    id = id_field("chn")
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="channels")
    name = models.CharField(max_length=limits.NAME_CHARACTERS)
    format = models.CharField(max_length=10, choices=Format)
    #: With none, it takes every topic, later ones too.
    topics = models.JSONField(default=list)
    encrypted_url = models.TextField()
    #: As much of the address as may be shown.
    url_hint = models.TextField()
    encrypted_secret = models.TextField(blank=True)
    encrypted_old_secret = models.TextField(blank=True)
    old_secret_until = models.DateTimeField(null=True)
    paused_at = models.DateTimeField(null=True)
    failures_in_a_row = models.PositiveIntegerField(default=0)
    #: A worker is calling it, and no other may before then.
    held_until = models.DateTimeField(default=timezone.now)
    #: It has failed or asked for a pause, and is left alone until then.
    rests_until = models.DateTimeField(default=timezone.now)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("channel", args=[self.workspace.slug, self.id])

    def takes(self, topic: str) -> bool:
        return not self.topics or topic in self.topics

    @property
    def is_failing(self) -> bool:
        return self.failures_in_a_row >= FAILURES_TO_FLAG

    @property
    def old_secret_signs(self) -> bool:
        return bool(self.old_secret_until and self.old_secret_until > timezone.now())


class Delivery(models.Model):
    """One message to one channel or person. Its id is the webhook-id of every attempt."""

    id = id_field("msg")
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="deliveries")
    channel = models.ForeignKey(Channel, models.CASCADE, null=True, related_name="deliveries")
    member = models.ForeignKey(Member, models.CASCADE, null=True, related_name="deliveries")
    #: The member was named, and so need not be in the topic's audience.
    is_personal = models.BooleanField(default=False)
    topic = models.CharField(max_length=60)
    target = models.CharField(max_length=128)
    document = models.CharField(max_length=ID_LENGTH, blank=True)
    link = models.TextField()
    data = models.JSONField(default=dict)
    state = models.CharField(max_length=10, choices=State, default=State.PENDING)
    attempts = models.PositiveIntegerField(default=0)
    #: How the last attempt went, in our own words. It never quotes a reply.
    outcome = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    attempted_at = models.DateTimeField(null=True)
    due_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(default=expiry)

    class Meta:
        indexes = [models.Index("due_at", condition=Q(state="pending"), name="pending_deliveries")]
        constraints = [
            models.CheckConstraint(
                condition=Q(channel__isnull=True) ^ Q(member__isnull=True),
                name="delivery_has_one_recipient",
            )
        ]

    def __str__(self) -> str:
        return self.id

    @property
    def may_be_sent_again(self) -> bool:
        return self.channel_id is not None or self.state == State.FAILED


class Preferences(models.Model):
    """What one member wants by e-mail. A member with no row gets the defaults."""

    id = id_field("prf")
    member = models.OneToOneField(Member, models.CASCADE, related_name="preferences")
    muted_topics = models.JSONField(default=list)
    wants_digest = models.BooleanField(default=True)
    digest_hour = models.PositiveSmallIntegerField(default=8)
    last_digest_on = models.DateField(null=True)

    def __str__(self) -> str:
        return self.id
