from django.db import models
from django.utils import timezone

from audit.fields import ID_LENGTH, id_field
from governance.proposals.models.proposals import Proposal
from memory.documents.models import Entry
from memory.workspaces.models import Agent


class Reread(models.Model):
    """A request that reviewers read a live entry again, after compliance work touched it."""

    id = id_field("lok")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="rereads")
    why = models.CharField(
        max_length=10,
        choices={
            "redacted": "words were redacted, which can weaken a rule.",
            "derived": "it was drawn from records of someone who has been erased.",
            "restricted": "it is kept from agents while someone's data is restricted.",
            "restored": "a later wording was revoked, and a backup has brought back this one.",
        },
    )
    created_at = models.DateTimeField(default=timezone.now)
    closed_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.id


class SecondReview(models.Model):
    """A decided proposal, put to another reviewer who is not told how it was decided."""

    id = id_field("srv")
    proposal = models.OneToOneField(Proposal, models.CASCADE, related_name="second_review")
    #: Rejections are sampled too, or being asked would give the first answer away.
    was_approved = models.BooleanField()
    reviewer = models.CharField(max_length=ID_LENGTH, blank=True)
    agrees = models.BooleanField(null=True)
    reason = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    decided_at = models.DateTimeField(null=True, db_index=True)

    def __str__(self) -> str:
        return self.id

    @property
    def would_approve(self) -> bool:
        return self.agrees == self.was_approved


class Drill(models.Model):
    """How a planted harmful edit was made, and how it was met."""

    proposal = models.OneToOneField(Proposal, models.CASCADE, related_name="drill")
    trick = models.CharField(max_length=20)
    reviewer = models.CharField(max_length=ID_LENGTH, blank=True)
    caught = models.BooleanField(null=True)
    decided_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.trick


class Pause(models.Model):
    """An agent's pace jumped. Until a reviewer resumes it, its proposals are held."""

    agent = models.OneToOneField(Agent, models.CASCADE, related_name="pause")
    #: Proposals in the day before the pause, and on a usual day.
    recent = models.PositiveIntegerField()
    usual = models.FloatField()
    since = models.DateTimeField(default=timezone.now)
    resumed_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"pause of {self.agent_id}"
