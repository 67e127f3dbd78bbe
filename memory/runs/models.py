from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from audit.fields import ID_LENGTH, id_field
from memory import limits
from memory.documents.models import Document
from memory.records.models import Record, Trust
from memory.workspaces.models import Agent, Subject, Workspace


class Run(models.Model):
    id = id_field("run")
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="runs", db_index=False)
    agent = models.ForeignKey(Agent, models.CASCADE, related_name="runs")
    subject = models.ForeignKey(Subject, models.CASCADE, null=True, related_name="runs")
    query = models.TextField(blank=True)
    #: The caller's own, such as the id of a trace or a ticket.
    metadata = models.JSONField(default=dict)
    budget = models.PositiveIntegerField()
    tokens = models.PositiveIntegerField()
    #: How many matching records did not fit. Null for a run from before they were counted.
    omitted = models.PositiveIntegerField(null=True)
    #: The lowest of what it was served and what was written in it.
    trust = models.PositiveSmallIntegerField(choices=Trust)
    scratchpad = models.JSONField(default=dict)
    window = models.JSONField(default=list)
    summary = models.TextField(blank=True)
    #: The checkpoint that it started from.
    resumed = models.CharField(max_length=ID_LENGTH, blank=True)
    restricted = models.BooleanField(default=False)
    handed_to = models.ForeignKey(Agent, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    active_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["workspace", "id"]),
            models.Index(fields=["agent", "created_at"], name="runs_by_day"),
            models.Index("resumed", name="runs_by_checkpoint", condition=~Q(resumed="")),
            models.Index("active_at", name="runs_still_open", condition=Q(ended_at=None)),
        ]

    def __str__(self) -> str:
        return self.id

    def get_absolute_url(self) -> str:
        return reverse("run", args=[self.workspace.slug, self.id])

    @property
    def has_ended(self) -> bool:
        return self.ended_at is not None


class ServedVersion(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="versions")
    document = models.ForeignKey(Document, models.CASCADE, related_name="servings")
    version = models.PositiveIntegerField()
    #: A skill is served as its name and description. These are the files that the run then read.
    opened = models.JSONField(default=list)

    class Meta:
        ordering = ["id"]
        indexes = [models.Index(fields=["document", "version", "id"], name="servings_by_version")]

    def __str__(self) -> str:
        return f"{self.document_id} version {self.version}"


class ServedRecord(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="records")
    record = models.ForeignKey(Record, models.CASCADE, related_name="servings")
    #: The parts of the score that it was chosen by.
    explanation = models.JSONField()
    #: The date that it was shown with, which saying it again moves on. Early runs have none.
    date = models.DateField(null=True)
    #: If only a part of its text was served, where that starts and ends.
    start = models.PositiveIntegerField(null=True)
    end = models.PositiveIntegerField(null=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.record_id

    @property
    def span(self) -> slice | None:
        return None if self.end is None else slice(self.start, self.end)


class Checkpoint(models.Model):
    id = id_field("ckp")
    run = models.ForeignKey(Run, models.CASCADE, related_name="checkpoints")
    label = models.CharField(max_length=limits.IDENTIFIER_CHARACTERS, blank=True)
    #: Never read, and so never deserialised, by the server.
    data = models.BinaryField()
    restricted = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.id


class ThreadPart(models.Model):
    """Where a checkpoint stands in a framework's thread.

    A thread's checkpoints all belong to one run, and so are exported, restricted, erased and
    expired as any run's are.
    """

    checkpoint = models.OneToOneField(Checkpoint, models.CASCADE, related_name="part")
    thread = models.CharField(max_length=limits.IDENTIFIER_CHARACTERS)
    namespace = models.TextField(blank=True)
    #: The caller's id for a step. Later steps sort higher.
    step = models.CharField(max_length=limits.IDENTIFIER_CHARACTERS)
    #: Blank for the step's state. Other parts, such as pending writes, go along with that.
    name = models.CharField(max_length=limits.IDENTIFIER_CHARACTERS, blank=True)

    class Meta:
        verbose_name = "place of a checkpoint"
        indexes = [models.Index(fields=["thread", "step"], name="thread_parts_by_step")]

    def __str__(self) -> str:
        return self.checkpoint_id


class OutcomeSource(models.TextChoices):
    TEST = "test"
    HUMAN = "human"
    JUDGE = "judge"
    METRIC = "metric"


class Outcome(models.Model):
    """The latest report on a run from one source and reporter."""

    id = id_field("out")
    run = models.ForeignKey(Run, models.CASCADE, related_name="outcomes")
    source = models.CharField(max_length=10, choices=OutcomeSource)
    reporter = models.CharField(max_length=ID_LENGTH)
    score = models.FloatField()
    #: Ids of the entries and records that the run says it used.
    used = models.JSONField(default=list)
    reported_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint("run", "source", "reporter", name="one_outcome_per_reporter")
        ]

    def __str__(self) -> str:
        return f"{self.source}: {self.score}"

    @property
    def is_self_reported(self) -> bool:
        return self.reporter.startswith("agt_")
