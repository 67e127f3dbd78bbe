from django.db import models
from django.utils import timezone

from audit.fields import ID_LENGTH, id_field
from memory import limits
from memory.workspaces.models import Agent


class FitResult(models.TextChoices):
    PROPOSED = "proposed", "The fitted weights did better on later runs, and were proposed."
    NO_BETTER = "no_better", "The fitted weights did no better for sure, and were not proposed."
    TOO_FEW = "too_few_runs", "Too few runs say which of their records they used."
    SHARED = "shared", "They did better, but other agents share this ranker and were not tested."


class Fit(models.Model):
    """One attempt to learn an agent's ranker."""

    id = id_field("fit")
    agent = models.ForeignKey(Agent, models.CASCADE, related_name="fits")
    asked_by = models.CharField(max_length=ID_LENGTH)
    result = models.CharField(max_length=20, choices=FitResult)
    #: Runs that could be learned from, and how many of those were kept back to test on.
    runs = models.PositiveIntegerField()
    held_out = models.PositiveIntegerField(default=0)
    in_force = models.JSONField()
    fitted = models.JSONField(default=dict)
    figures = models.JSONField(default=dict)
    proposal = models.CharField(max_length=ID_LENGTH, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.id


class ExportStatus(models.TextChoices):
    PENDING = "pending"
    APPROVED = "approved"
    REJECTED = "rejected"
    EXPIRED = "expired"


class TrainingExport(models.Model):
    """Leave to download an agent's records as training data. No file is ever kept."""

    id = id_field("tex")
    agent = models.ForeignKey(Agent, models.CASCADE, related_name="training_exports")
    requester = models.CharField(max_length=ID_LENGTH)
    recipient = models.CharField(max_length=limits.NAME_CHARACTERS)
    purpose = models.TextField()
    #: Empty until someone decides.
    is_approved = models.BooleanField(null=True)
    decided_by = models.CharField(max_length=ID_LENGTH, blank=True)
    #: It covers the records written before this.
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.id

    @property
    def status(self) -> ExportStatus:
        if self.is_approved is False:
            return ExportStatus.REJECTED
        if self.expires_at <= timezone.now():
            return ExportStatus.EXPIRED
        return ExportStatus.APPROVED if self.is_approved else ExportStatus.PENDING
