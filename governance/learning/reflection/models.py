"""None of these holds a word of an episode, or of a model's answer."""

from django.db import models
from django.db.models import Q
from django.utils import timezone

from audit.fields import ID_LENGTH, id_field
from governance.proposals.models import Proposal
from memory.records.models import Record
from memory.workspaces.models import Agent


class Schedule(models.Model):
    id = id_field("sch")
    agent = models.OneToOneField(Agent, models.CASCADE, related_name="reflection_schedule")
    hours = models.PositiveSmallIntegerField()
    due_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"every {self.hours} h"


class Progress(models.TextChoices):
    RUNNING = "running"
    COMPLETED = "completed"
    FAILED = "failed"


class Reflection(models.Model):
    """One pass over what an agent has been through."""

    id = id_field("rfl")
    agent = models.ForeignKey(Agent, models.CASCADE, related_name="reflections")
    started_by = models.CharField(max_length=ID_LENGTH)
    correlation = models.CharField(max_length=ID_LENGTH)
    status = models.CharField(max_length=10, choices=Progress, default=Progress.RUNNING)
    #: Why it did less than it might have, in our own words.
    detail = models.TextField(blank=True)
    records = models.PositiveIntegerField(default=0)
    #: Answers and parts of answers that were malformed, unsupported, refused or too late.
    discarded = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "agent", condition=Q(status="running"), name="one_running_reflection_per_agent"
            )
        ]

    def __str__(self) -> str:
        return self.id


class Origin(models.TextChoices):
    MODEL = "model", "Drafted by the model"
    DUPLICATE = "duplicate", "Merges near-duplicates"
    HARMFUL = "harmful", "Retires a harmful entry"
    UNUSED = "unused", "Retires an unused entry"


class Drafted(models.Model):
    """A proposal that a pass opened."""

    id = id_field("drf")
    reflection = models.ForeignKey(Reflection, models.CASCADE, related_name="drafted")
    proposal = models.OneToOneField(Proposal, models.CASCADE, related_name="drafted")
    origin = models.CharField(max_length=10, choices=Origin)
    #: How often the model has been asked to revise it.
    attempts = models.PositiveSmallIntegerField(default=0)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.id


class Task(models.TextChoices):
    DRAFT = "draft"
    EXTRACT = "extract"


class Reading(models.Model):
    """The model has answered about this episode."""

    id = id_field("rdg")
    episode = models.ForeignKey(Record, models.CASCADE, related_name="readings", db_index=False)
    task = models.CharField(max_length=10, choices=Task)
    #: The answer was of no use, so it is asked again, after all that is new.
    is_missed = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint("episode", "task", name="one_reading_per_task")]

    def __str__(self) -> str:
        return self.id
