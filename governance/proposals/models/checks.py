from django.db import models
from django.utils import timezone

from audit.fields import ID_LENGTH, id_field
from governance.proposals.models.proposals import RISK_CHOICES, Revision
from governance.verifiers.base import Severity
from memory.records.models import Record
from memory.workspaces.models import Agent, Subject


class CheckStatus(models.TextChoices):
    FAILED = "failed"
    ERRORED = "errored"
    WARNED = "warned"
    PENDING = "pending"
    PASSED = "passed"
    SKIPPED = "skipped"


#: The figures of a check that was skipped for want of set-up.
LACKS_SETUP: dict[str, object] = {"set_up": False}


class Check(models.Model):
    id = id_field("chk")
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="checks")
    verifier = models.CharField(max_length=60)
    status = models.CharField(max_length=10, choices=CheckStatus, default=CheckStatus.PENDING)
    #: Why it was skipped, or errored.
    detail = models.TextField(blank=True)
    figures = models.JSONField(default=dict)
    #: The policy and document that it ran against. When they move on, it runs again.
    context = models.CharField(max_length=40, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint("revision", "verifier", name="one_check_per_verifier")
        ]

    def __str__(self) -> str:
        return f"{self.verifier}: {self.status}"

    @property
    def lacks_setup(self) -> bool:
        return self.status == CheckStatus.SKIPPED and self.figures == LACKS_SETUP


class Posting(models.Model):
    """What outside CI said with its check. Agents never read it."""

    id = id_field("pst")
    posted_as = models.OneToOneField(Check, models.CASCADE, related_name="posting")
    key = models.CharField(max_length=ID_LENGTH)
    summary = models.TextField(blank=True)
    url = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name = "outside check"

    def __str__(self) -> str:
        return self.id


class ReplayResult(models.Model):
    """One golden case or past episode of a replay. Agents never read it."""

    id = id_field("trl")
    run_by = models.ForeignKey(Check, models.CASCADE, related_name="replay_results")
    part = models.CharField(max_length=10)
    agent = models.ForeignKey(Agent, models.CASCADE, related_name="+")
    subject = models.ForeignKey(Subject, models.CASCADE, null=True, related_name="+")
    #: Its words are not copied, and the result goes when it does.
    episode = models.ForeignKey(Record, models.CASCADE, null=True, related_name="replay_results")
    #: A case's, as it then was.
    input = models.TextField(blank=True)
    #: What it was made from was altered while it ran, so only its scores were stored.
    is_withheld = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]
        verbose_name = "replay result"

    def __str__(self) -> str:
        return self.id


class Attempt(models.Model):
    """The answer to a replayed case with the current version, or with the candidate."""

    id = id_field("att")
    result = models.ForeignKey(ReplayResult, models.CASCADE, related_name="attempts")
    is_candidate = models.BooleanField()
    #: Empty if the runner gave no answer.
    passed = models.BooleanField(null=True)
    milliseconds = models.PositiveIntegerField()
    violations = models.PositiveIntegerField()
    output = models.TextField(blank=True)
    writes = models.TextField(blank=True)
    faults = models.TextField(blank=True)

    class Meta:
        ordering = ["is_candidate"]
        verbose_name = "replayed answer"

    def __str__(self) -> str:
        return self.id


class Finding(models.Model):
    found_by = models.ForeignKey(Check, models.CASCADE, related_name="findings")
    #: Its public id, which is the same whenever the same thing is found in the same text.
    key = models.CharField(max_length=ID_LENGTH)
    severity = models.CharField(max_length=5, choices=[(s.value, s.value) for s in Severity])
    code = models.CharField(max_length=60)
    message = models.TextField()
    entry = models.CharField(max_length=ID_LENGTH, blank=True)
    #: Another entry that it is about, such as the one that this contradicts.
    related = models.CharField(max_length=ID_LENGTH, blank=True)
    start = models.PositiveIntegerField(null=True)
    end = models.PositiveIntegerField(null=True)
    risk = models.CharField(max_length=6, choices=RISK_CHOICES)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.severity}: {self.code}"

    @property
    def rank(self) -> int:
        """Sorts the gravest first."""
        return -list(Severity).index(Severity(self.severity))
