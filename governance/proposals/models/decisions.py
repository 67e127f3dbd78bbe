from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from audit.fields import ID_LENGTH, id_field
from governance.proposals.models.proposals import Proposal, Revision
from memory.workspaces.models import Workspace


class Waiver(models.Model):
    id = id_field("wvr")
    proposal = models.ForeignKey(Proposal, models.CASCADE, related_name="waivers")
    finding = models.CharField(max_length=ID_LENGTH)
    reviewer = models.CharField(max_length=ID_LENGTH)
    reason = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint("proposal", "finding", name="one_waiver_per_finding")
        ]

    def __str__(self) -> str:
        return self.id


class Verdict(models.TextChoices):
    APPROVE = "approve", "approved"
    REJECT = "reject", "rejected"
    REQUEST_CHANGES = "request_changes", "requested changes"


class Decision(models.Model):
    id = id_field("dec")
    proposal = models.ForeignKey(Proposal, models.CASCADE, related_name="decisions")
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="decisions")
    reviewer = models.CharField(max_length=ID_LENGTH)
    verdict = models.CharField(max_length=20, choices=Verdict)
    reason = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    #: When it was voided, lifted, or replaced by its reviewer's next decision.
    ended_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["created_at"]
        constraints = [
            models.UniqueConstraint(
                "proposal",
                "reviewer",
                condition=Q(ended_at=None),
                name="one_live_decision_per_reviewer",
            )
        ]

    def __str__(self) -> str:
        return f"{self.verdict} on {self.revision_id}"

    @property
    def reason_for_proposer(self) -> str:
        """A model that is sent back with an empty reason would make one up."""
        if self.reason or self.verdict == Verdict.APPROVE:
            return self.reason
        return "The reviewer gave no reason."


class Comment(models.Model):
    """People's talk about a proposal. Agents never read it."""

    id = id_field("cmt")
    proposal = models.ForeignKey(Proposal, models.CASCADE, related_name="comments")
    author = models.CharField(max_length=ID_LENGTH)
    entry = models.CharField(max_length=ID_LENGTH, blank=True)
    text = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return self.id


class Visit(models.Model):
    """The revision that a person last opened, and the one that they had opened before it."""

    proposal = models.ForeignKey(Proposal, models.CASCADE, related_name="visits")
    person = models.CharField(max_length=ID_LENGTH)
    revision = models.PositiveIntegerField()
    earlier = models.PositiveIntegerField(null=True)
    #: They opened it after it was closed, so they can no longer review it blind.
    saw_outcome = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint("proposal", "person", name="one_visit_per_person")]

    def __str__(self) -> str:
        return f"revision {self.revision}"


class BatchStatus(models.TextChoices):
    CHECKING = "checking"
    APPLIED = "applied"
    FAILED = "failed"


class Batch(models.Model):
    """One person's approval of several proposals, on condition that they pass together."""

    id = id_field("bat")
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="batches")
    reviewer = models.CharField(max_length=ID_LENGTH)
    via = models.CharField(max_length=10)
    correlation = models.CharField(max_length=ID_LENGTH)
    #: For each proposal in order: its id, and the number and digest of the revision that was read.
    approved = models.JSONField()
    status = models.CharField(max_length=10, choices=BatchStatus, default=BatchStatus.CHECKING)
    #: Why it failed, and the proposal that it failed on.
    detail = models.TextField(blank=True)
    culprit = models.CharField(max_length=ID_LENGTH, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.id

    def get_absolute_url(self) -> str:
        return reverse("proposal-batch", args=[self.workspace.slug, self.id])

    @property
    def proposal_ids(self) -> list[str]:
        return [each[0] for each in self.approved]
