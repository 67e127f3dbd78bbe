import json
from functools import lru_cache

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from guardian.models import UserObjectPermissionBase

from audit.digests import new_key
from audit.fields import ID_LENGTH, id_field
from memory import limits
from memory.errors import Forbidden, Invalid
from memory.workspaces.policy import BrokenPolicy, Policy


class Role(models.TextChoices):
    ADMIN = "admin"
    REVIEWER = "reviewer"
    COMPLIANCE = "compliance"
    VIEWER = "viewer"

    @property
    def permission(self) -> str:
        """The guardian permission on a workspace that is this role."""
        return f"act_as_{self.value}"

    @classmethod
    def granted_by(cls, permission: str) -> "Role":
        return cls(permission.removeprefix("act_as_"))


class User(AbstractUser):
    id = id_field("usr")
    first_name = None  # type: ignore[assignment]
    last_name = None  # type: ignore[assignment]
    may_create_workspaces = models.BooleanField(default=False)
    #: The address on an invitation that was passed on by hand. Nothing proves that it is theirs,
    #: so it is only a name to sign in with: it gets no mail, and others may have it too.
    invited_as = models.EmailField(blank=True, default="")


class Workspace(models.Model):
    id = id_field("wsp")
    name = models.CharField(max_length=limits.NAME_CHARACTERS, unique=True)
    slug = models.SlugField(max_length=limits.NAME_CHARACTERS, unique=True, allow_unicode=True)
    solo = models.BooleanField(default=False)
    is_sample = models.BooleanField(default=False)
    rules = models.JSONField(default=dict)
    policy_version = models.PositiveIntegerField(default=1)
    digest_key = models.CharField(max_length=64, default=new_key)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        permissions = [(role.permission, f"Acts as {role}") for role in Role]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("queue", args=[self.slug])

    @property
    def policy(self) -> Policy:
        """Raises BrokenPolicy rather than fall back on defaults, which could open the gate."""
        try:
            return _parse_policy(json.dumps(self.rules))
        except Invalid as fault:
            raise BrokenPolicy(
                f"The workspace's policy is broken, and an admin must mend it. {fault.detail}"
            ) from None


@lru_cache(maxsize=256)
def _parse_policy(rules: str) -> Policy:
    return Policy.parse(json.loads(rules))


class PolicyVersion(models.Model):
    id = id_field("pol")
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="policy_versions")
    number = models.PositiveIntegerField()
    rules = models.JSONField()
    solo = models.BooleanField()
    author = models.CharField(max_length=ID_LENGTH)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint("workspace", "number", name="one_policy_per_number")]

    def __str__(self) -> str:
        return f"policy version {self.number}"


class Member(models.Model):
    id = id_field("mem")
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    #: As a reviewer, they see and review only the documents that were granted to them.
    limited = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    #: When they last gained a role. After a restore, only later losses are applied again.
    granted_at = models.DateTimeField(default=timezone.now)
    hides_checklist = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint("workspace", "user", name="one_member_per_user")]

    def __str__(self) -> str:
        return self.user.username


class RoleGrant(UserObjectPermissionBase):
    """Guardian's table for roles, with a real foreign key so that grants go with the workspace."""

    content_object = models.ForeignKey(Workspace, models.CASCADE, related_name="role_grants")


class MemoryKind(models.TextChoices):
    """The kinds of record, then the kinds of document."""

    EPISODE = "episode", "episodes"
    FACT = "fact", "facts"
    SUMMARY = "summary", "summaries"
    RELATION = "relation", "relations"
    RULEBOOK = "rulebook", "rulebooks"
    CORE = "core", "core blocks"
    SKILL = "skill", "skills"
    SETTING = "setting", "settings"
    FILE = "file", "tools' files"


class Agent(models.Model):
    id = id_field("agt")
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="agents")
    name = models.CharField(max_length=limits.NAME_CHARACTERS)
    single_user = models.BooleanField(default=False)
    #: The kinds of record that it may keep, and of document that it may propose. Null means all.
    allowed_kinds = models.JSONField(null=True)
    suspended_at = models.DateTimeField(null=True)
    suspension_reason = models.TextField(blank=True)
    #: After a restore, only later suspensions are applied again.
    resumed_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint("workspace", "name", name="one_agent_per_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def is_suspended(self) -> bool:
        return self.suspended_at is not None

    @property
    def kinds(self) -> list[str]:
        return [kind for kind in MemoryKind.values if self.allows(kind)]

    @property
    def allowed_in_words(self) -> str:
        labels = (kind.label for kind in MemoryKind if self.allows(kind))
        return ", ".join(labels) or "nothing beyond a run's scratchpad"

    def allows(self, kind: str) -> bool:
        return self.allowed_kinds is None or kind in self.allowed_kinds

    def require_allowed(self, kind: str) -> None:
        if not self.allows(kind):
            raise Forbidden(
                f"This agent's memory may not hold {MemoryKind(kind).label}. It may hold "
                f"{self.allowed_in_words}. An admin can change that on the agent's page.",
                code="kind-not-allowed",
            )


class FormerName(models.Model):
    """What an agent was called. Scripts and files that still say so keep reaching it."""

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="former_names")
    name = models.CharField(max_length=limits.NAME_CHARACTERS)

    def __str__(self) -> str:
        return self.name


class Key(models.Model):
    """An agent's key or a person's token. Only its hash is kept."""

    id = id_field("key")
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="keys")
    agent = models.ForeignKey(Agent, models.CASCADE, null=True, related_name="keys")
    member = models.ForeignKey(Member, models.CASCADE, null=True, related_name="keys")
    label = models.CharField(max_length=limits.NAME_CHARACTERS, blank=True)
    secret_hash = models.CharField(max_length=64, unique=True)
    last_four = models.CharField(max_length=4)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()
    revoked_at = models.DateTimeField(null=True)
    last_used_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(agent__isnull=True) ^ Q(member__isnull=True), name="key_has_one_holder"
            )
        ]

    def __str__(self) -> str:
        return f"{self.label or 'key'} …{self.last_four}"

    @property
    def state(self) -> str:
        if self.revoked_at:
            return "revoked"
        return "expired" if self.expires_at <= timezone.now() else "active"


class SignInLink(models.Model):
    id = id_field("lnk")
    member = models.ForeignKey(Member, models.CASCADE, related_name="sign_in_links")
    secret_hash = models.CharField(max_length=64, unique=True)
    #: It went to their address, and was not printed for the operator.
    mailed = models.BooleanField(default=False)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.id


class Subject(models.Model):
    id = id_field("sub")
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="subjects")
    external_id = models.CharField(max_length=limits.IDENTIFIER_CHARACTERS)
    created_at = models.DateTimeField(default=timezone.now)
    #: Their data is kept, but not served.
    restricted_at = models.DateTimeField(null=True)
    #: Set while any legal hold stands: their data may not be erased, redacted or aged out.
    held_at = models.DateTimeField(null=True)
    erased_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint("workspace", "external_id", name="one_subject_per_external_id")
        ]

    def __str__(self) -> str:
        return self.external_id

    @property
    def known_as(self) -> str | None:
        """The caller's own id for them, until they are erased."""
        return None if self.erased_at else self.external_id


class Identifier(models.Model):
    """A name, address or number by which text may mention a subject."""

    id = id_field("idn")
    subject = models.ForeignKey(Subject, models.CASCADE, related_name="identifiers")
    text = models.CharField(max_length=limits.IDENTIFIER_CHARACTERS)
    reporter = models.CharField(max_length=ID_LENGTH)
    #: A person who gave it too, after an agent had.
    vouched_by = models.CharField(max_length=ID_LENGTH, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint("subject", "text", name="one_identifier_per_text")]

    def __str__(self) -> str:
        return self.id

    @property
    def is_agents_word(self) -> bool:
        return self.reporter.startswith("agt_") and not self.vouched_by


class StoredReply(models.Model):
    """The answer to a POST that had an Idempotency-Key, for when it is sent again."""

    id = id_field("rpl")
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="stored_replies")
    key_digest = models.CharField(max_length=64, unique=True)
    request_digest = models.CharField(max_length=64)
    status = models.PositiveSmallIntegerField(null=True)
    body = models.JSONField(null=True)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return self.id
