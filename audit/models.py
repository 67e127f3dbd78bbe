from django.db import models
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

    class Meta:
        indexes = [
            models.Index(fields=["workspace", "id"]),
            models.Index(fields=["target"]),
            models.Index(fields=["document"]),
        ]

    def __str__(self) -> str:
        return f"{self.name} {self.target}"
