from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from audit.digests import new_key
from audit.fields import ID_LENGTH, id_field
from governance.compliance.rights import deadlines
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
    #: The officer's own name for the case. It outlives an erasure, so it names nobody.
    reference = models.CharField(max_length=limits.NAME_CHARACTERS, blank=True)
    #: Why it was refused, is held, or failed.
    detail = models.TextField(blank=True)
    received_on = models.DateField()
    due_on = models.DateField()
    extension_reason = models.TextField(blank=True)
    identity_note = models.TextField(blank=True)

    #: The ids of the items and identifiers that the officer left out.
    excluded = models.JSONField(default=list)
    #: Those that the officer chose, each item with the identifiers that it was seen to match.
    accepted = models.JSONField(default=dict)
    #: Further identifiers that the last search found in the subject's own records.
    offers = models.JSONField(default=list)
    #: Words that the officer keeps out of an export, as they are about someone else.
    withheld = models.JSONField(default=list)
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
    def alters_data(self) -> bool:
        """With no choice of each item. A correction is one."""
        return self.type in (RequestType.ERASURE, RequestType.RESTRICTION)

    @property
    def warnings(self) -> list[str]:
        """What the officer must know, or do, before answering."""
        if self.status not in ACTIONABLE:
            return []
        found = []
        if erased_at := self.subject.erased_at:
            found.append(f"This person was erased on {erased_at:%d %B %Y}, and is known no more.")
        elif not getattr(self, "is_subject_known", True):
            found.append(
                "No agent has stored anything under this id, so only mentions of it can be found. "
                "If they go by another id, find them and register the request from their page."
            )
        if self.extension_reason:
            first_due = deadlines.due_date(self.received_on, ())
            found.append(
                f"Tell the person of the extension, and why, by {first_due:%d %B %Y} "
                "(Art. 12(3) GDPR). Mnemogate does not contact them."
            )
        return found

    @property
    def case(self) -> str:
        return self.reference or self.id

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
        return self.type == RequestType.ERASURE and bool(self.result)

    @property
    def can_withhold(self) -> bool:
        return self.type in EXPORTS and (self.status in ACTIONABLE or self.has_download)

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
    TAGGED = "tagged", "Kept under their id"
    MENTION = "mention", "Mentions them"
    DERIVED = "derived", "Derives from their data"


class Undecided(models.TextChoices):
    """Why a match counts only if a person chooses that very item."""

    ORDINARY = "ordinary", "It matches an ordinary word or a short number"
    SOMEONE_ELSE = "someone-else", "It may stand for the longer name of another known person"
    LOCKED = "locked", "It is locked, and only an agent's word ties it to this person"
    OTHER_AGENT = "other-agent", "It steers other agents than the one that tied it to this person"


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
    #: It can be set on an included item too, if only some of its matches count.
    undecided = models.CharField(max_length=12, choices=Undecided, blank=True)
    #: What executing the request did to it.
    outcome = models.CharField(max_length=10, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint("request", "key", name="one_item_per_key")]
        indexes = [models.Index(fields=["request", "group"])]

    def __str__(self) -> str:
        return self.key


class Hold(models.Model):
    """A legal hold. A subject can be under several, and each stands until it is lifted."""

    id = id_field("hld")
    subject = models.ForeignKey(Subject, models.CASCADE, related_name="holds")
    reason = models.TextField()
    placed_by = models.CharField(max_length=ID_LENGTH, blank=True)
    placed_at = models.DateTimeField(default=timezone.now)
    lifted_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.id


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
    #: What allowed it: an export of training data, or an endpoint as it then was.
    source = models.CharField(max_length=ID_LENGTH, unique=True)
    recipient = models.CharField(max_length=limits.NAME_CHARACTERS)
    #: It completes "They were given the data".
    purpose = models.CharField(max_length=60, default="as training data")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.source


class DisclosedRecord(models.Model):
    """Ids only, with no foreign key: the recipient still has a record that is deleted here."""

    disclosure = models.ForeignKey(Disclosure, models.CASCADE, related_name="records")
    record = models.CharField(max_length=ID_LENGTH)
    subject = models.CharField(max_length=ID_LENGTH, blank=True, db_index=True)
    #: Empty for those that release 0.1.0 noted, which all went when the disclosure was made.
    created_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint("record", "disclosure", name="one_row_per_disclosed_record")
        ]

    def __str__(self) -> str:
        return self.record
