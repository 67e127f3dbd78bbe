from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from audit.digests import new_key
from audit.fields import ID_LENGTH, id_field
from memory import limits
from memory.documents.models import new_stamp
from memory.workspaces.models import Subject, Workspace


class RequestType(models.TextChoices):
    ACCESS = "access"
    PORTABILITY = "portability"
    RECTIFICATION = "rectification"
    ERASURE = "erasure"
    RESTRICTION = "restriction"


EXPORTS = (RequestType.ACCESS, RequestType.PORTABILITY)


class RequestStatus(models.TextChoices):
    OPEN = "open"
    RUNNING = "running"
    PURGING = "purging"
    COMPLETED = "completed"
    REFUSED = "refused"
    HELD = "held"
    FAILED = "failed"


#: An officer has yet to act on these, or may act again.
ACTIONABLE = (RequestStatus.OPEN, RequestStatus.HELD, RequestStatus.FAILED)
ANSWERED = (RequestStatus.COMPLETED, RequestStatus.REFUSED)
WARNING_DAYS = 5


class SubjectRequest(models.Model):
    id = id_field("srq")
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="subject_requests")
    subject = models.ForeignKey(Subject, models.CASCADE, related_name="requests")
    type = models.CharField(max_length=15, choices=RequestType)
    status = models.CharField(max_length=10, choices=RequestStatus, default=RequestStatus.OPEN)
    #: Why it was refused, is held, or failed.
    detail = models.TextField(blank=True)
    received_on = models.DateField()
    due_on = models.DateField()
    extension_reason = models.TextField(blank=True)
    identity_note = models.TextField(blank=True)

    #: The ids of the items and identifiers that the officer left out.
    excluded = models.JSONField(default=list)
    corrections = models.JSONField(default=dict)
    officer = models.CharField(max_length=ID_LENGTH, blank=True)
    #: Known only to the search or job that may work on it now.
    turn = models.CharField(max_length=16, default=new_stamp)
    phase = models.CharField(max_length=40, blank=True)
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    #: What was done, in numbers, and for an erasure its receipt.
    result = models.JSONField(default=dict)
    #: Until an erasure completes: digests to scan for residue by, and a key for its marks.
    traces = models.JSONField(default=list)
    salt = models.CharField(max_length=64, default=new_key)

    created_at = models.DateTimeField(default=timezone.now)
    searched_at = models.DateTimeField(null=True)
    completed_at = models.DateTimeField(null=True)
    #: When an export is deleted, or when a restriction was lifted.
    ends_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.id

    def get_absolute_url(self) -> str:
        return reverse("request", args=[self.workspace.slug, self.id])

    @property
    def export_path(self) -> Path:
        return Path(settings.DATA_FOLDER) / "exports" / f"{self.id}.zip"

    @property
    def is_identity_checked(self) -> bool:
        return bool(self.identity_note)

    @property
    def progress(self) -> dict[str, object]:
        return {"phase": self.phase, "done": self.done, "total": self.total}

    @property
    def days_left(self) -> int:
        return (self.due_on - timezone.localdate()).days

    @property
    def is_overdue(self) -> bool:
        return self.status not in ANSWERED and self.days_left < 0

    @property
    def is_due_soon(self) -> bool:
        return self.days_left <= WARNING_DAYS

    @property
    def has_download(self) -> bool:
        if self.status != RequestStatus.COMPLETED:
            return False
        if self.type in EXPORTS:
            return bool(
                self.ends_at and self.ends_at > timezone.now() and self.export_path.exists()
            )
        return self.type == RequestType.ERASURE

    @property
    def is_restricting(self) -> bool:
        in_force = self.status == RequestStatus.COMPLETED and not self.ends_at
        return self.type == RequestType.RESTRICTION and in_force

    @property
    def outline(self) -> dict[str, Any]:
        """Enough to register it again after a restore, and nothing personal."""
        return {
            "request": self.id,
            "subject": self.subject_id,
            "received_on": self.received_on.isoformat(),
            "excluded": self.excluded,
        }

    def offers_choice_of(self, item: "Item") -> bool:
        """A restriction marks the subject, and so covers all that is tagged with them."""
        return self.type != RequestType.RESTRICTION or item.why != Why.TAGGED


class Why(models.TextChoices):
    TAGGED = "tagged", "Tagged with the subject"
    MENTION = "mention", "Mentions the subject"
    DERIVED = "derived", "Derives from their data"


class Item(models.Model):
    """A row that the search found. It points at the data, and holds none."""

    request = models.ForeignKey(SubjectRequest, models.CASCADE, related_name="items")
    #: The row's own id, where it has one.
    key = models.CharField(max_length=60)
    #: What the officer knows it by, and includes or leaves out. An entry's rows share its id.
    group = models.CharField(max_length=60)
    model = models.CharField(max_length=60)
    row = models.CharField(max_length=ID_LENGTH)
    why = models.CharField(max_length=10, choices=Why)
    #: The ids of the identifiers that it matches.
    identifiers = models.JSONField(default=list)
    #: The other subject that it is tagged with, if any.
    owner = models.CharField(max_length=ID_LENGTH, blank=True)
    may_be_namesake = models.BooleanField(default=False)
    included = models.BooleanField(default=True)
    #: What executing the request did to it.
    outcome = models.CharField(max_length=10, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint("request", "key", name="one_item_per_key")]
        indexes = [models.Index(fields=["request", "group"])]

    def __str__(self) -> str:
        return self.key


class Redaction(models.Model):
    id = id_field("red")
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="redactions")
    target = models.CharField(max_length=ID_LENGTH)
    officer = models.CharField(max_length=ID_LENGTH)
    reason = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.id


class Purge(models.Model):
    """A need to rewrite the database's files, in which deleted rows linger."""

    workspace = models.CharField(max_length=ID_LENGTH)
    requested_at = models.DateTimeField(default=timezone.now)
    done_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"purge {self.pk}"


class Disclosure(models.Model):
    """Records were handed to someone outside, where no erasure reaches them."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="disclosures")
    #: What allowed it, such as an export of training data.
    source = models.CharField(max_length=ID_LENGTH, unique=True)
    recipient = models.CharField(max_length=limits.NAME_CHARACTERS)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.source


class DisclosedRecord(models.Model):
    """Ids only, with no foreign key: the recipient still has a record that is deleted here."""

    disclosure = models.ForeignKey(Disclosure, models.CASCADE, related_name="records")
    record = models.CharField(max_length=ID_LENGTH)
    subject = models.CharField(max_length=ID_LENGTH, blank=True, db_index=True)

    class Meta:
        constraints = [
            models.UniqueConstraint("record", "disclosure", name="one_row_per_disclosed_record")
        ]

    def __str__(self) -> str:
        return self.record
