from datetime import datetime

from django.db import models
from django.db.models import Q, Value
from django.db.models.functions import Coalesce
from django.urls import reverse
from django.utils import timezone

from audit.fields import ID_LENGTH, id_field
from memory import limits
from memory.documents.models import new_stamp
from memory.records.origins import IndexedStart
from memory.workspaces.models import Agent, Subject, Workspace

USUAL_IMPORTANCE = 0.5


class RecordKind(models.TextChoices):
    EPISODE = "episode"
    FACT = "fact"
    SUMMARY = "summary"
    RELATION = "relation"


class RecordStatus(models.TextChoices):
    LIVE = "live"
    QUARANTINED = "quarantined"
    SUPERSEDED = "superseded"
    RETRACTED = "retracted"


class Source(models.TextChoices):
    USER = "user"
    WEB = "web"
    TOOL = "tool"
    AGENT = "agent"
    OPERATOR = "operator"


class Trust(models.IntegerChoices):
    UNTRUSTED = 0, "untrusted"
    REPORTED = 1, "reported"
    TRUSTED = 2, "trusted"

    @classmethod
    def of(cls, source: str) -> "Trust":
        if source in ("", Source.WEB):
            return cls.UNTRUSTED
        return cls.TRUSTED if source == Source.OPERATOR else cls.REPORTED


class Hold(models.TextChoices):
    """Why a record is quarantined."""

    OVERRIDE = "override", "It reads like an attempt to override the agent's rules."
    HIDDEN = "hidden-characters", "It hides characters."
    NO_SUBJECT = "no-subject", "It has no subject, so every user's runs would see it."
    DERIVED = "derived", "It derives from a record that is quarantined or was struck out."
    RETRACTED = "retracted-before", "It repeats a record that a person retracted."
    CONTAINED = "contained-before", "It repeats a record that an incident holds."
    #: Never stored: a record that an incident holds keeps any reason of its own.
    INCIDENT = "incident", "An incident holds it."


class Scope(models.Model):
    """One agent's records about one subject, or about none. Writers take turns on this row."""

    id = id_field("scp")
    agent = models.ForeignKey(Agent, models.CASCADE, related_name="scopes")
    subject = models.ForeignKey(Subject, models.CASCADE, null=True, related_name="scopes")
    #: Counts changes, in the order in which they commit, so an index can fetch what it lacks.
    clock = models.PositiveBigIntegerField(default=0)
    #: Replaced when records are deleted or rewritten, which makes every index start again.
    stamp = models.CharField(max_length=16, default=new_stamp)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                "agent", Coalesce("subject", Value("")), name="one_scope_per_agent_and_subject"
            )
        ]
        indexes = [models.Index(fields=["agent", "subject"])]

    def __str__(self) -> str:
        return self.id

    def tick(self) -> int:
        """The caller holds this row's lock, and saves the clock."""
        self.clock += 1
        return self.clock


class RecordQuerySet(models.QuerySet["Record"]):
    def servable(self, now: datetime | None = None) -> "RecordQuerySet":
        """What an agent may be given. Every route that serves records ends in this filter."""
        unexpired = Q(expires_at=None) | Q(expires_at__gt=now or timezone.now())
        return self.filter(unexpired, status=RecordStatus.LIVE, restricted=False)


class Record(models.Model):
    id = id_field("rec")
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="records", db_index=False)
    scope = models.ForeignKey(Scope, models.CASCADE, related_name="records", db_index=False)
    #: The scope's clock when it was written, and when it last changed.
    number = models.PositiveBigIntegerField()
    changed = models.PositiveBigIntegerField()
    kind = models.CharField(max_length=10, choices=RecordKind)
    status = models.CharField(max_length=12, choices=RecordStatus, default=RecordStatus.LIVE)
    hold = models.CharField(max_length=20, choices=Hold, blank=True)
    #: Kept, but not served, while a subject's data is restricted.
    restricted = models.BooleanField(default=False)
    #: An incident holds it, or did when it was retracted. Such a record is never live.
    contained = models.BooleanField(default=False)

    text = models.TextField()
    key = models.CharField(max_length=limits.IDENTIFIER_CHARACTERS, blank=True)
    thread = models.CharField(max_length=limits.IDENTIFIER_CHARACTERS, blank=True)
    metadata = models.JSONField(default=dict)
    #: A relation reads ``head predicate tail``, as in "Ada works_at Acme".
    head = models.CharField(max_length=limits.IDENTIFIER_CHARACTERS, blank=True)
    predicate = models.CharField(max_length=limits.IDENTIFIER_CHARACTERS, blank=True)
    tail = models.CharField(max_length=limits.IDENTIFIER_CHARACTERS, blank=True)

    author = models.CharField(max_length=ID_LENGTH)
    run = models.CharField(max_length=ID_LENGTH, blank=True)
    source = models.CharField(max_length=10, choices=Source, blank=True)
    #: The very place that it came from, as its writer reports: a URL, tool, file or message.
    origin = models.CharField(max_length=limits.ORIGIN_CHARACTERS, blank=True, default="")
    trust = models.PositiveSmallIntegerField(choices=Trust)
    #: It only says again what its run was served, or derives only from such records.
    is_echo = models.BooleanField(default=False)
    #: It is a copy that an undo made of the record that it derives from.
    is_restored = models.BooleanField(default=False)
    importance = models.FloatField(default=USUAL_IMPORTANCE)
    repeats = models.PositiveIntegerField(default=0)
    #: The same for a fact or relation and its repeats.
    fingerprint = models.CharField(max_length=64, blank=True)

    created_at = models.DateTimeField(default=timezone.now)
    #: When it happened or was true. Saying a fact again moves this forward.
    occurred_at = models.DateTimeField()
    expires_at = models.DateTimeField(null=True)
    live_from = models.DateTimeField(null=True)
    live_until = models.DateTimeField(null=True)
    #: Who last released or retracted it, and why.
    decided_by = models.CharField(max_length=ID_LENGTH, blank=True)
    reason = models.TextField(blank=True)

    terms = models.BinaryField()
    vector = models.BinaryField(null=True)
    embedder = models.CharField(max_length=16, blank=True)

    objects = RecordQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["scope", "changed"]),
            models.Index(fields=["workspace", "id"]),
            models.Index(fields=["workspace", "created_at"], name="records_by_day"),
            models.Index(fields=["workspace", "embedder"], name="records_by_embedder"),
            models.Index("scope", "key", name="records_by_key", condition=~Q(key="")),
            models.Index(
                "fingerprint", name="records_by_fingerprint", condition=~Q(fingerprint="")
            ),
            models.Index(
                "workspace",
                IndexedStart("origin"),
                name="records_by_origin",
                condition=~Q(origin=""),
            ),
            models.Index("run", name="records_by_run", condition=~Q(run="")),
            models.Index(
                "workspace", name="records_in_quarantine", condition=Q(status="quarantined")
            ),
        ]
        constraints = [
            models.UniqueConstraint(
                "scope",
                "key",
                condition=Q(status="live") & ~Q(key=""),
                name="one_live_fact_per_key",
            )
        ]

    def __str__(self) -> str:
        return self.id

    def get_absolute_url(self) -> str:
        return reverse("record", args=[self.workspace.slug, self.id])

    @property
    def has_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()

    @property
    def current_hold(self) -> str:
        if self.status != RecordStatus.QUARANTINED:
            return ""
        return Hold.INCIDENT if self.contained else self.hold

    @property
    def relation(self) -> dict[str, str] | None:
        return {"from": self.head, "type": self.predicate, "to": self.tail} if self.head else None

    @property
    def state(self) -> str:
        """Its status, or ``restricted`` or ``expired`` if that is why it is not served."""
        if self.status == RecordStatus.LIVE and self.restricted:
            return "restricted"
        return "expired" if self.status == RecordStatus.LIVE and self.has_expired else self.status

    @property
    def shown_state(self) -> str:
        return "contained" if self.current_hold == Hold.INCIDENT else self.state

    @property
    def has_inherited_trust(self) -> bool:
        """Its run, or what it derives from, is less trusted than its own source."""
        return self.trust < Trust.of(self.source)

    @property
    def was_struck_out(self) -> bool:
        """A person retracted it, as against the agent taking it back."""
        return self.status == RecordStatus.RETRACTED and self.decided_by.startswith("usr_")

    @property
    def is_held_for_itself(self) -> bool:
        """It would be in quarantine even if no incident held it."""
        return self.status == RecordStatus.QUARANTINED and bool(self.hold) and not self.live_from

    @property
    def taints(self) -> bool:
        """What derives from it is held. Retracting a held record is no way to clear it."""
        if self.status == RecordStatus.RETRACTED:
            # A value that went straight into the history was never live, but nor was it held.
            was_held = self.live_from is None and bool(self.hold or self.contained)
            return self.was_struck_out or was_held
        return self.is_held_for_itself


class Derivation(models.Model):
    record = models.ForeignKey(Record, models.CASCADE, related_name="derivations")
    origin = models.ForeignKey(Record, models.CASCADE, related_name="uses")

    def __str__(self) -> str:
        return f"{self.record_id} from {self.origin_id}"


class Gap(models.Model):
    """A time between a record's ``live_from`` and ``live_until`` when it was not live after all."""

    record = models.ForeignKey(Record, models.CASCADE, related_name="gaps")
    since = models.DateTimeField()
    until = models.DateTimeField()

    def __str__(self) -> str:
        return self.record_id


class Containment(models.Model):
    """An incident holds a record. Incidents are a layer above, and several may hold one record."""

    incident = models.CharField(max_length=ID_LENGTH)
    record = models.ForeignKey(Record, models.CASCADE, related_name="containments")

    class Meta:
        constraints = [models.UniqueConstraint("incident", "record", name="one_hold_per_incident")]

    def __str__(self) -> str:
        return f"{self.incident} holds {self.record_id}"


class Embargo(models.Model):
    """An incident holds whatever is written in a run, or else from an origin."""

    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="+", db_index=False)
    incident = models.CharField(max_length=ID_LENGTH, db_index=True)
    run = models.CharField(max_length=ID_LENGTH, blank=True)
    #: Of the start of an origin. As a digest, it outlasts an erasure and can go in the ledger.
    digest = models.CharField(max_length=64, blank=True)
    length = models.PositiveSmallIntegerField(default=0)
    #: If set, the origin is held only for this agent, or this subject.
    agent = models.CharField(max_length=ID_LENGTH, blank=True)
    subject = models.CharField(max_length=ID_LENGTH, blank=True)

    class Meta:
        indexes = [models.Index(fields=["workspace", "run"])]

    def __str__(self) -> str:
        return self.incident
