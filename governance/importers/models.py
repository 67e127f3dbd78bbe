from django.db import models
from django.utils import timezone

from audit.fields import ID_LENGTH, id_field
from memory import limits
from memory.workspaces.models import Agent, Member, Subject, Workspace


class Receipt(models.Model):
    """That something was imported once. It outlives what it became, so that stays gone."""

    id = id_field("rcp")
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="import_receipts")
    digest = models.CharField(max_length=64)
    #: Empty for a record.
    proposal = models.CharField(max_length=ID_LENGTH, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint("digest", "workspace", name="one_receipt_per_digest")
        ]

    def __str__(self) -> str:
        return self.id


class Import(models.Model):
    """An upload with too many records to write within its request."""

    id = id_field("imp")
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="imports")
    member = models.ForeignKey(Member, models.CASCADE, related_name="imports")
    agent = models.ForeignKey(Agent, models.CASCADE, related_name="imports")
    is_shared = models.BooleanField()
    total = models.PositiveIntegerField(default=0)
    written = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.id


class WaitingRecord(models.Model):
    """A screened row, until the job writes it. It is tied to its subject, so erasure takes it."""

    id = id_field("wtg")
    upload = models.ForeignKey(Import, models.CASCADE, related_name="waiting", db_index=False)
    subject = models.ForeignKey(Subject, models.CASCADE, null=True, related_name="+")
    digest = models.CharField(max_length=64, db_index=True)
    kind = models.CharField(max_length=10)
    text = models.TextField()
    key = models.CharField(max_length=limits.IDENTIFIER_CHARACTERS, blank=True)
    thread = models.CharField(max_length=limits.IDENTIFIER_CHARACTERS, blank=True)
    source = models.CharField(max_length=10, blank=True)
    origin = models.CharField(max_length=limits.ORIGIN_CHARACTERS, blank=True, default="")
    importance = models.FloatField()
    occurred_at = models.DateTimeField(null=True)
    expires_at = models.DateTimeField(null=True)
    metadata = models.JSONField()
    #: A relation's three parts, or none.
    relation = models.JSONField()

    class Meta:
        verbose_name = "record being imported"
        indexes = [models.Index(fields=["upload", "id"])]

    def __str__(self) -> str:
        return self.id
