from django.db import models
from django.urls import reverse
from django.utils import timezone

from audit.fields import id_field
from governance.proposals.models import PullRequest
from memory.workspaces.models import Agent, Workspace


class Kind(models.TextChoices):
    GITHUB = "github", "GitHub"
    GITLAB = "gitlab", "GitLab"
    GITEA = "gitea", "Gitea or Forgejo"


class Forge(models.Model):
    """Where an agent's repository is hosted."""

    id = id_field("frg")
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="forges")
    agent = models.OneToOneField(Agent, models.CASCADE, related_name="forge")
    kind = models.CharField(max_length=10, choices=Kind)
    #: The repository's web address.
    url = models.TextField()
    encrypted_token = models.TextField()
    #: A worker is calling it, and no other may before then.
    held_until = models.DateTimeField(default=timezone.now)
    called_at = models.DateTimeField(null=True)
    #: Why that call failed, in our own words. It never quotes a reply.
    error = models.TextField(blank=True)
    #: It has turned the token down, and admins have been told.
    is_refusing = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.id

    def get_absolute_url(self) -> str:
        return reverse("agent-forge", args=[self.workspace.slug, self.agent_id])


class CommitStatus(models.Model):
    """What the forge was last told about a pull request's commit."""

    id = id_field("cst")
    forge = models.ForeignKey(Forge, models.CASCADE, related_name="statuses")
    pull_request = models.ForeignKey(PullRequest, models.CASCADE, related_name="statuses")
    commit = models.CharField(max_length=64)
    #: A digest of the answer that it shows. Empty if the last call may or may not have arrived.
    shows = models.CharField(max_length=64, blank=True)
    #: It may be pending, or green by approvals. A later commit makes either untrue.
    is_provisional = models.BooleanField(default=False)
    failing_since = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint("pull_request", "commit", name="one_status_per_commit")
        ]

    def __str__(self) -> str:
        return self.id
