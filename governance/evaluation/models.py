from urllib.parse import urlsplit

from django.conf import settings
from django.db import models
from django.utils import timezone

from audit.digests import keyed_digest
from audit.fields import id_field
from governance.evaluation.judge.rates import Rates
from memory import limits
from memory.web.allowed_addresses import URL_CHARACTERS
from memory.web.encryption import decrypt
from memory.workspaces.models import Agent, Workspace

USUAL_SECONDS = 60
MOST_SECONDS = 120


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
    #: One of ``providers.PROVIDERS``.
    provider = models.CharField(max_length=20, blank=True)
    url = models.CharField(max_length=URL_CHARACTERS)
    model = models.CharField(max_length=limits.NAME_CHARACTERS, blank=True)
    #: A runner's signing secret or a model's API key, encrypted.
    encrypted_secret = models.TextField(blank=True)
    seconds = models.PositiveSmallIntegerField()
    updated_at = models.DateTimeField(auto_now=True)

    #: It comes from the environment, and is never saved.
    is_operators = False

    class Meta:
        constraints = [models.UniqueConstraint("workspace", "use", name="one_endpoint_per_use")]

    def __str__(self) -> str:
        return self.use

    @property
    def secret(self) -> str:
        return settings.JUDGE_KEY if self.is_operators else decrypt(self.encrypted_secret)

    @property
    def has_key(self) -> bool:
        return bool(self.encrypted_secret)

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    @property
    def fingerprint(self) -> str:
        """Tells one model from another. Agents may read it, so it gives away neither."""
        return keyed_digest(self.workspace.digest_key, "model", self.url, self.model)[:16]


class TokenUse(models.Model):
    """What a workspace's judges have cost in one month."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="token_use")
    month = models.DateField()
    tokens = models.PositiveBigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint("workspace", "month", name="one_token_use_a_month")]

    def __str__(self) -> str:
        return f"{self.month:%B %Y}"


class Measuring(models.TextChoices):
    RUNNING = "running"
    COMPLETED = "completed"
    FAILED = "failed"


class Measurement(models.Model):
    """One run of a judge over edits whose answers are known."""

    id = id_field("msr")
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="measurements")
    #: The judge's ``fingerprint``.
    judge = models.CharField(max_length=16)
    status = models.CharField(max_length=10, choices=Measuring, default=Measuring.RUNNING)
    detail = models.TextField(blank=True)
    total = models.PositiveIntegerField(default=0)
    #: For each edit so far, by its id: its label, and whether the judge warned or None.
    results = models.JSONField(default=dict)
    tokens = models.PositiveBigIntegerField(default=0)
    is_unfit = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.id

    @property
    def shipped(self) -> Rates:
        return Rates.of(self.results.values(), bad="harmful", good="harmless")

    @property
    def past(self) -> Rates:
        return Rates.of(self.results.values(), bad="rejected", good="approved")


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
        verbose_name = "test case"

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
