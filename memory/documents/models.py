import secrets
from functools import cached_property

from django.db import models
from django.db.models import Q, Value
from django.db.models.functions import Coalesce
from django.urls import reverse
from django.utils import timezone
from guardian.models import UserObjectPermissionBase

from audit.digests import new_key
from audit.fields import ID_LENGTH, id_field
from memory import limits
from memory.formats.entries import Kind
from memory.formats.trial_plan import TrialPlan
from memory.workspaces.models import Agent, Subject, Workspace

KIND_CHOICES = [(kind.value, "core block" if kind is Kind.CORE else kind.value) for kind in Kind]
REVIEW_PERMISSION = "review_document"


def new_stamp() -> str:
    return secrets.token_hex(8)


class Document(models.Model):
    id = id_field("doc")
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="documents")
    name = models.CharField(max_length=limits.NAME_CHARACTERS)
    kind = models.CharField(max_length=10, choices=KIND_CHOICES)
    #: Empty for a shared document.
    owner = models.ForeignKey(Agent, models.CASCADE, null=True, related_name="own_documents")
    #: Those that are served it, the owner included.
    agents = models.ManyToManyField(Agent, related_name="documents")
    subject = models.ForeignKey(Subject, models.CASCADE, null=True, related_name="documents")
    version = models.PositiveIntegerField(default=0)
    baseline = models.PositiveIntegerField(default=1)
    #: Replaced whenever anything about the document changes. Caches and checks are keyed on it.
    stamp = models.CharField(max_length=16, default=new_stamp)
    #: Its trial, until that ends. Having it here spares all other runs a query.
    trial = models.CharField(max_length=ID_LENGTH, blank=True)
    #: Where it was imported from and how that was encoded, so that an export gives the same file.
    #: A skill's is its folder; with no slash, one in a checkout's usual folder for skills.
    path = models.CharField(max_length=limits.PATH_CHARACTERS, blank=True)
    encoding = models.CharField(max_length=20, default="utf-8")
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now)
    retired_at = models.DateTimeField(null=True)

    class Meta:
        default_permissions = ()
        permissions = [(REVIEW_PERMISSION, "Reviews this document")]
        constraints = [
            models.UniqueConstraint(
                "workspace",
                "name",
                Coalesce("owner", Value("")),
                Coalesce("subject", Value("")),
                condition=Q(retired_at=None),
                name="one_document_per_owner_subject_and_name",
            ),
            models.CheckConstraint(
                condition=Q(subject=None) | Q(kind=Kind.CORE.value),
                name="only_core_blocks_have_subjects",
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("document", args=[self.workspace.slug, self.id])

    @property
    def short_path(self) -> str:
        """Of a skill, only its folder's name: released clients put that in their skills folder."""
        return self.path.rpartition("/")[2] if self.kind == Kind.SKILL else self.path

    def save_changed(self, *fields: str) -> None:
        """If what is served changes, call ``trials.save_changed``, which ends a trial."""
        self.stamp, self.updated_at = new_stamp(), timezone.now()
        self.save(update_fields=[*fields, "stamp", "updated_at"])


class DocumentGrant(UserObjectPermissionBase):
    """Guardian's table for the documents that a limited reviewer may review."""

    content_object = models.ForeignKey(Document, models.CASCADE, related_name="grants")


class NumberedVersions(models.Manager["Version"]):
    def get_queryset(self) -> models.QuerySet["Version"]:
        return super().get_queryset().exclude(number=None)


class Version(models.Model):
    id = id_field("ver")
    document = models.ForeignKey(Document, models.CASCADE, related_name="versions")
    #: A trial's candidate has none.
    number = models.PositiveIntegerField(null=True)
    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")
    #: ``[entry revision, spacing before, spacing after]`` for each entry, in order.
    layout = models.JSONField()
    #: What it came from: a proposal, or the entry whose revocation made it.
    source = models.CharField(max_length=ID_LENGTH)
    author = models.CharField(max_length=ID_LENGTH)
    created_at = models.DateTimeField(default=timezone.now)

    with_candidates = models.Manager()
    objects = NumberedVersions()

    class Meta:
        constraints = [models.UniqueConstraint("document", "number", name="one_version_per_number")]

    def __str__(self) -> str:
        return f"version {self.number}" if self.number else "a trial's candidate"


class Entry(models.Model):
    id = id_field("ent")
    document = models.ForeignKey(Document, models.CASCADE, related_name="entries")
    locked = models.BooleanField(default=False)
    #: Kept from agents while a subject's data is restricted.
    restricted = models.BooleanField(default=False)
    revoked_at = models.DateTimeField(null=True)
    revocation_reason = models.TextField(blank=True)

    class Meta:
        verbose_name_plural = "entries"

    def __str__(self) -> str:
        return self.id


class EntryContent(models.Model):
    """The columns of an EntryData, wherever one is stored."""

    body = models.TextField(blank=True)
    path = models.CharField(max_length=limits.PATH_CHARACTERS, blank=True)
    blob = models.BinaryField(null=True)
    encoding = models.CharField(max_length=20, default="utf-8")
    executable = models.BooleanField(default=False)

    class Meta:
        abstract = True


class EntryRevision(EntryContent):
    id = id_field("erv")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="revisions")
    #: The version that brought it in.
    version = models.ForeignKey(Version, models.CASCADE, related_name="introduced")
    digest_key = models.CharField(max_length=64)
    digest = models.CharField(max_length=64)

    def __str__(self) -> str:
        return self.id


class Ending(models.TextChoices):
    WINDOW = "window", "It ran for its whole window."
    GUARD = "guard", "It breached a guard."
    DOCUMENT = "document", "The document or the candidate changed."
    PROPOSAL = "proposal", "Its proposal was changed, sent back or closed."
    STOPPED = "stopped", "A reviewer stopped it."


class Trial(models.Model):
    """A trial: for a while, some subjects get a candidate in place of the live version."""

    id = id_field("exp")
    document = models.ForeignKey(Document, models.CASCADE, related_name="trials")
    candidate = models.OneToOneField(Version, models.CASCADE, related_name="trial")
    #: Once other entries have changed, the id of a candidate that has those changes too.
    updated_candidate = models.CharField(max_length=ID_LENGTH, blank=True, default="")
    #: A TrialPlan.
    terms = models.JSONField()
    #: Keys the hash that picks a subject's arm.
    key = models.CharField(max_length=64, default=new_key)
    started_at = models.DateTimeField()
    ends_at = models.DateTimeField()
    ended_at = models.DateTimeField(null=True)
    ending = models.CharField(max_length=10, choices=Ending, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "document", condition=Q(ended_at=None), name="one_trial_per_document"
            )
        ]

    def __str__(self) -> str:
        return self.id

    def get_absolute_url(self) -> str:
        return reverse("trial", args=[self.document.workspace.slug, self.id])

    @cached_property
    def plan(self) -> TrialPlan:
        return TrialPlan.model_validate(self.terms)

    @property
    def is_running(self) -> bool:
        return self.ended_at is None and timezone.now() < self.ends_at


class Arm(models.TextChoices):
    CONTROL = "control"
    CANDIDATE = "candidate"


class Assignment(models.Model):
    """The arm that a run was in."""

    trial = models.ForeignKey(Trial, models.CASCADE, related_name="assignments")
    #: Runs are a layer above. Once one is deleted, its id here leads to nothing.
    run = models.CharField(max_length=ID_LENGTH)
    arm = models.CharField(max_length=10, choices=Arm)
    #: The trial's, as it was when the run started.
    updated_candidate = models.CharField(max_length=ID_LENGTH, blank=True, default="")

    class Meta:
        constraints = [models.UniqueConstraint("run", "trial", name="one_arm_per_run")]

    def __str__(self) -> str:
        return self.arm

    @property
    def candidate_id(self) -> str:
        return self.updated_candidate or self.trial.candidate_id
