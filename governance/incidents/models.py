from django.db import models
from django.urls import reverse
from django.utils import timezone

from audit.digests import keyed_digest
from audit.fields import ID_LENGTH, id_field
from memory import limits
from memory.documents.models import new_stamp
from memory.workspaces.models import Workspace


class Status(models.TextChoices):
    OPEN = "open"
    CONTAINING = "containing"
    CONTAINED = "contained"
    LIFTING = "lifting"
    LIFTED = "lifted"
    DISMISSED = "dismissed"


MOVING = (Status.CONTAINING, Status.LIFTING)
CLOSED = (Status.LIFTED, Status.DISMISSED)


class Incident(models.Model):
    id = id_field("inc")
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="incidents")
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)
    reason = models.TextField()

    # Its terms. They are bare ids, or deleting what one names would widen the incident.
    agent = models.CharField(max_length=ID_LENGTH, blank=True)
    subject = models.CharField(max_length=ID_LENGTH, blank=True)
    run = models.CharField(max_length=ID_LENGTH, blank=True)
    entry = models.CharField(max_length=ID_LENGTH, blank=True)
    records = models.JSONField(default=list)
    origin = models.CharField(max_length=limits.ORIGIN_CHARACTERS, blank=True)
    text = models.TextField(blank=True)
    since = models.DateTimeField(null=True)
    until = models.DateTimeField(null=True)
    #: The runs that wrote its records count as exposed, as well as those that were served them.
    writers = models.BooleanField(default=False)
    #: Of the origin and text as they were given. An erasure may since have cut words from them.
    terms_digest = models.CharField(max_length=64, blank=True)
    #: The fields of the Embargo on its origin, if it has one.
    embargo = models.JSONField(null=True)

    #: Whether to include an item, by its id, where a person has said.
    choices = models.JSONField(default=dict)
    searched_at = models.DateTimeField(null=True)
    #: Replaced with each change, so that a search which was overtaken stores nothing.
    stamp = models.CharField(max_length=16, default=new_stamp)
    #: How often it has been contained. The ledger has a line for each time.
    rounds = models.PositiveIntegerField(default=0)

    opened_by = models.CharField(max_length=ID_LENGTH)
    opened_at = models.DateTimeField(default=timezone.now)
    #: Who gave the last order, in whose name a job carries it out.
    ordered_by = models.CharField(max_length=ID_LENGTH, blank=True)
    contained_by = models.CharField(max_length=ID_LENGTH, blank=True)
    contained_at = models.DateTimeField(null=True)
    closing_reason = models.TextField(blank=True)
    closed_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.id

    def get_absolute_url(self) -> str:
        return reverse("incident", args=[self.workspace.slug, self.id])

    def digest_terms(self) -> str:
        return keyed_digest(self.workspace.digest_key, "incident", self.origin, self.text)

    @property
    def has_its_terms(self) -> bool:
        """Without them it keeps what it found, and looks for no more."""
        return self.terms_digest == self.digest_terms()

    @property
    def is_moving(self) -> bool:
        return self.status in MOVING

    @property
    def is_closed(self) -> bool:
        return self.status in CLOSED

    def move(self, status: Status) -> None:
        self.status, self.stamp = status, new_stamp()
        self.save()


class Type(models.TextChoices):
    RECORD = "record"
    RUN = "run"
    CHECKPOINT = "checkpoint"
    PROPOSAL = "proposal"
    ENTRY = "entry"

    @classmethod
    def of(cls, key: str) -> "Type":
        return _BY_PREFIX[key[:3]]


_BY_PREFIX = dict(zip(("rec", "run", "ckp", "prp", "ent"), Type, strict=True))


class Why(models.TextChoices):
    MATCHES = "matches", "Matches the terms"
    DERIVED = "derived", "Derives from a reached record"
    SUSPECT = "suspect", "Suspect: written in an exposed run"
    SAME_RUN = "same_run", "Written in the same run as a reached record"
    LATER = "later", "Quarantined as it was written"
    SERVED = "served", "Exposed: was served a reached record"
    WROTE = "wrote", "Exposed: wrote a reached record"
    RESUMED = "resumed", "Exposed: resumed from an exposed run"
    SAVED = "saved", "Saved by an exposed run"
    CITES = "cites", "Cites a reached record"
    PROPOSED = "proposed", "Came from a proposal that cites one"
    LOST = "lost", "Was changed or removed by a proposal that cites one, and is gone"


class Item(models.Model):
    """Something that an incident reached. It holds ids alone, and outlasts what it names."""

    incident = models.ForeignKey(Incident, models.CASCADE, related_name="items", db_index=False)
    key = models.CharField(max_length=ID_LENGTH)
    type = models.CharField(max_length=10, choices=Type)
    why = models.CharField(max_length=10, choices=Why)
    #: The key of the item that led to it.
    via = models.CharField(max_length=ID_LENGTH, blank=True)
    included = models.BooleanField()
    subject = models.CharField(max_length=ID_LENGTH, blank=True)
    #: When it was written, began, or went live.
    at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint("incident", "key", name="one_item_per_incident")]
        indexes = [models.Index(fields=["incident", "type", "at"])]

    def __str__(self) -> str:
        return self.key

    @property
    def noun(self) -> str:
        if self.type == Type.RECORD and self.why in (Why.DERIVED, Why.SUSPECT):
            return f"{self.why.capitalize()} record"
        return "Rule" if self.type == Type.ENTRY else self.get_type_display()

    @property
    def via_type(self) -> str:
        return Type.of(self.via) if self.via else ""


class Verdict(models.TextChoices):
    KEEP = "keep", "kept"
    REVOKE = "revoke", "revoked"
    RETURN = "return", "returned"


class RuleDecision(models.Model):
    """What a reviewer chose for an entry that an incident reached. The last one counts."""

    id = id_field("ird")
    incident = models.ForeignKey(Incident, models.CASCADE, related_name="decisions")
    entry = models.CharField(max_length=ID_LENGTH)
    verdict = models.CharField(max_length=10, choices=Verdict)
    #: The proposal that puts the earlier wording back.
    proposal = models.CharField(max_length=ID_LENGTH, blank=True)
    reviewer = models.CharField(max_length=ID_LENGTH)
    reason = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]
        verbose_name = "reason for a decision in an incident"

    def __str__(self) -> str:
        return self.id
