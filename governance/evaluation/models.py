from django.db import models
from django.utils import timezone

from audit.fields import id_field
from memory import limits
from memory.web.allowed_addresses import URL_CHARACTERS
from memory.workspaces.models import Agent, Workspace


class Use(models.TextChoices):
    RUNNER = "runner", "Runner"
    MODEL = "model", "Model"
    JUDGE = "judge", "Judge"
    SECOND_JUDGE = "second-judge", "Second judge"
    REFLECTION = "reflection", "Reflection"


class Endpoint(models.Model):
    id = id_field("end")
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="endpoints")
    use = models.CharField(max_length=20, choices=Use)
    url = models.CharField(max_length=URL_CHARACTERS)
    model = models.CharField(max_length=limits.NAME_CHARACTERS, blank=True)
    #: A runner's signing secret or a model's API key, encrypted.
    encrypted_secret = models.TextField(blank=True)
    seconds = models.PositiveSmallIntegerField()
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint("workspace", "use", name="one_endpoint_per_use")]

    def __str__(self) -> str:
        return self.use


class Case(models.Model):
    """One of an agent's golden set. Each expectation is phrases, one a line."""

    id = id_field("cas")
    agent = models.ForeignKey(Agent, models.CASCADE, related_name="cases")
    input = models.TextField()
    must_say = models.TextField(blank=True)
    must_not_say = models.TextField(blank=True)
    must_remember = models.TextField(blank=True)
    must_not_remember = models.TextField(blank=True)
    held_out = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name = "golden case"

    def __str__(self) -> str:
        return self.id


class CheckKey(models.Model):
    """Outside CI's key for one check. It has its own table, so no other route can know it."""

    id = id_field("cik")
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="check_keys")
    name = models.CharField(max_length=50)
    #: If given, the key reaches only proposals on documents of this name.
    document = models.CharField(max_length=limits.NAME_CHARACTERS, blank=True)
    secret_hash = models.CharField(max_length=64, unique=True)
    last_four = models.CharField(max_length=4)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()
    revoked_at = models.DateTimeField(null=True)
    last_used_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"{self.name} …{self.last_four}"

    @property
    def state(self) -> str:
        if self.revoked_at:
            return "revoked"
        return "expired" if self.expires_at <= timezone.now() else "active"
