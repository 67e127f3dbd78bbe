from django.db import models
from django.db.models import Q
from django.utils import timezone

from audit.fields import ID_LENGTH


class Event(models.Model):
    """Something that happened, in opaque ids and keyed digests.

    It has no foreign keys and no text, so it outlives whatever it names and never needs erasing.
    """

    workspace = models.CharField(max_length=ID_LENGTH)
    name = models.CharField(max_length=60)
    at = models.DateTimeField(default=timezone.now)
    actor = models.CharField(max_length=ID_LENGTH)
    via = models.CharField(max_length=20)
    target = models.CharField(max_length=ID_LENGTH)
    document = models.CharField(max_length=ID_LENGTH, blank=True)
    correlation = models.CharField(max_length=ID_LENGTH)
    data = models.JSONField(default=dict)
    #: Its place in the workspace's tree, from 0. Empty until it is sealed.
    leaf = models.BigIntegerField(null=True)
    #: The id that it was sealed with, if it came from an installation that numbered it otherwise.
    former_id = models.BigIntegerField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["workspace", "id"]),
            models.Index(fields=["target"]),
            models.Index(fields=["document"]),
            models.Index(
                fields=["workspace", "leaf", "id"], condition=Q(leaf=None), name="unsealed_events"
            ),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["workspace", "leaf"],
                condition=Q(leaf__isnull=False),
                name="one_event_per_leaf",
            )
        ]

    def __str__(self) -> str:
        return f"{self.name} {self.target}"


class Log(models.Model):
    """The head of one workspace's log. Its row is the sealer's lock."""

    workspace = models.CharField(max_length=ID_LENGTH, primary_key=True)
    #: A signed note. Size and epoch are read from it, so that they cannot be set without the key.
    checkpoint = models.TextField(blank=True)
    sealed_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.workspace

    @property
    def events(self) -> models.QuerySet[Event]:
        return Event.objects.filter(workspace=self.workspace)


class HashBlock(models.Model):
    """A run of a tree's hashes. Packed, they take 64 bytes an event."""

    workspace = models.CharField(max_length=ID_LENGTH)
    number = models.BigIntegerField()
    hashes = models.BinaryField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["workspace", "number"], name="one_block_per_number")
        ]

    def __str__(self) -> str:
        return f"{self.workspace} block {self.number}"


class Segment(models.Model):
    """The archive's file that holds the leaves from ``start`` up to, but without, ``end``."""

    workspace = models.CharField(max_length=ID_LENGTH)
    start = models.BigIntegerField()
    end = models.BigIntegerField()
    name = models.CharField(max_length=200)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["workspace", "end"], name="one_segment_per_end")
        ]

    def __str__(self) -> str:
        return self.name
