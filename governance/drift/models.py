from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from audit.fields import ID_LENGTH, id_field
from governance.proposals.models import Proposal
from memory.documents.models import Document
from memory.workspaces.models import Agent, Workspace


class Distance(models.Model):
    """The drift between two versions, kept because measuring it can mean embedding both."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="+", db_index=False)
    old = models.PositiveIntegerField()
    new = models.PositiveIntegerField()
    #: A digest of all else that it depends on: the embedder, and the redactions so far.
    basis = models.CharField(max_length=16)
    figures = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint("document", "basis", "old", "new", name="one_distance_per_pair")
        ]

    def __str__(self) -> str:
        return f"{self.document_id} from {self.old} to {self.new}"


class Day(models.Model):
    """The totals of the runs that an agent started, and the records that it wrote, on a UTC day."""

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="days", db_index=False)
    date = models.DateField()
    runs = models.PositiveIntegerField(default=0)
    tokens = models.PositiveBigIntegerField(default=0)
    budget = models.PositiveBigIntegerField(default=0)
    #: ``[runs, {source: sum of scores}]`` for each set of sources that scored a run together.
    #: That is enough to give the composite reward under any weights.
    scores = models.JSONField(default=list)
    outcomes = models.PositiveIntegerField(default=0)
    self_reported = models.PositiveIntegerField(default=0)
    #: How many runs were served so many records.
    hits = models.JSONField(default=dict)
    #: How many runs used each entry.
    used = models.JSONField(default=dict)
    #: How many records of each kind, of those that are still stored.
    records = models.JSONField(default=dict)
    #: The four counts of an Agreement.
    between_people = models.JSONField(default=list)
    judge_and_people = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint("agent", "date", name="one_day_per_agent_and_date")]

    def __str__(self) -> str:
        return f"{self.agent_id} on {self.date}"


class Watch(models.Model):
    """How far a workspace's days and alarms have caught up with its audit log."""

    workspace = models.OneToOneField(Workspace, models.CASCADE, primary_key=True, related_name="+")
    #: Every event before this leaf has been taken in.
    leaf = models.BigIntegerField(default=0)
    #: The same, for the outcomes sent to OpenTelemetry. Empty until that is first set up.
    exported_leaf = models.BigIntegerField(null=True)
    looked_at = models.DateTimeField(null=True)
    recounted_at = models.DateTimeField(null=True)
    #: No other worker starts before then.
    held_until = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "watches"

    def __str__(self) -> str:
        return self.workspace_id


class AlarmKind(models.TextChoices):
    """The gravest first."""

    WORSE = "worse", "A version made outcomes worse"
    DRIFT = "drift", "Far from its signed-off version"
    JUDGE = "judge", "The judge is outpacing tests and people"
    AGREEMENT = "agreement", "Scorers disagree"
    QUEUE = "queue", "Proposals are waiting too long"


class Alarm(models.Model):
    id = id_field("alm")
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="alarms")
    kind = models.CharField(max_length=10, choices=AlarmKind)
    #: What it is about. While it lasts, the same thing raises no other.
    key = models.CharField(max_length=2 * ID_LENGTH)
    agent = models.ForeignKey(Agent, models.CASCADE, null=True, related_name="alarms")
    document = models.ForeignKey(Document, models.CASCADE, null=True, related_name="alarms")
    #: The rollback that it opened.
    proposal = models.ForeignKey(Proposal, models.SET_NULL, null=True, related_name="+")
    figures = models.JSONField(default=dict)
    raised_at = models.DateTimeField(default=timezone.now)
    acknowledged_by = models.CharField(max_length=ID_LENGTH, blank=True)
    acknowledged_at = models.DateTimeField(null=True)
    cleared_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "workspace", "kind", "key", condition=Q(cleared_at=None), name="one_alarm_at_a_time"
            )
        ]

    def __str__(self) -> str:
        return self.id

    def get_absolute_url(self) -> str:
        return reverse("drift-alarm", args=[self.workspace.slug, self.id])

    @property
    def state(self) -> str:
        if self.cleared_at:
            return "cleared"
        return "acknowledged" if self.acknowledged_at else "open"

    @property
    def rank(self) -> int:
        return AlarmKind.values.index(self.kind)
