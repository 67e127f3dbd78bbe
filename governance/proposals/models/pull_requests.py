from django.db import models
from django.utils import timezone

from audit.fields import id_field
from memory import limits
from memory.workspaces.models import Agent, Workspace

#: The job that tells a pull request's forge where it stands.
REPORT_JOB = "repositories.report"


class PullRequest(models.Model):
    """A branch of an agent's repository. It has a proposal for each document that it changes."""

    id = id_field("prq")
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="pull_requests")
    agent = models.ForeignKey(Agent, models.CASCADE, related_name="pull_requests")
    #: A digest of its link, or else of its branch. The default branch has none.
    key = models.CharField(max_length=64, blank=True)
    url = models.CharField(max_length=limits.ORIGIN_CHARACTERS, blank=True)
    branch = models.CharField(max_length=limits.IDENTIFIER_CHARACTERS, blank=True)
    #: The last that was sent for review, and who is said to have opened the pull request.
    commit = models.CharField(max_length=64)
    author = models.CharField(max_length=limits.IDENTIFIER_CHARACTERS, blank=True)
    #: The ids of the proposals that stand for that commit.
    wanted = models.JSONField(default=list)
    #: How many of that commit's steering files could not be proposed.
    refused = models.PositiveIntegerField(default=0)
    updated_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint("agent", "key", name="one_pull_request_per_key")]

    def __str__(self) -> str:
        return self.id

    @property
    def is_default_branch(self) -> bool:
        return not self.key
