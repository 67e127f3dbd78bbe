from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from audit.fields import ID_LENGTH, id_field
from governance.proposals.models.pull_requests import PullRequest
from governance.verifiers.base import Risk
from memory import limits
from memory.documents.models import KIND_CHOICES, Document, Ending, EntryContent, Trial
from memory.formats.entries import Kind, Op
from memory.formats.trial_plan import TrialPlan
from memory.records.models import Record
from memory.workspaces.actors import SYSTEM
from memory.workspaces.models import Agent, Subject, Workspace

RISK_CHOICES = [(risk.value, risk.value) for risk in Risk]


class Status(models.TextChoices):
    CHECKING = "checking"
    PENDING = "pending"
    BLOCKED = "blocked"
    CHANGES_REQUESTED = "changes_requested", "Changes requested"
    CONFLICTED = "conflicted"
    APPROVED = "approved"
    ON_TRIAL = "on_trial", "On trial"
    AWAITING_MERGE = "awaiting_merge", "Awaiting merge"
    APPLIED = "applied"
    REJECTED = "rejected"
    WITHDRAWN = "withdrawn"
    EXPIRED = "expired"


CLOSED = (Status.APPLIED, Status.REJECTED, Status.WITHDRAWN, Status.EXPIRED)
OPEN = tuple(status for status in Status if status not in CLOSED)


class Purpose(models.TextChoices):
    CREATE = "create"
    EDIT = "edit"
    ROLLBACK = "rollback"
    ATTACH = "attach"
    DETACH = "detach"
    RETIRE = "retire"


CHANGING_TEXT = (Purpose.CREATE, Purpose.EDIT, Purpose.ROLLBACK)


class Proposal(models.Model):
    id = id_field("prp")
    workspace = models.ForeignKey(Workspace, models.CASCADE, related_name="proposals")
    purpose = models.CharField(max_length=10, choices=Purpose)
    #: Empty until a new document is applied.
    document = models.ForeignKey(Document, models.CASCADE, null=True, related_name="proposals")
    name = models.CharField(max_length=limits.NAME_CHARACTERS)
    kind = models.CharField(max_length=10, choices=KIND_CHOICES)
    subject = models.ForeignKey(Subject, models.CASCADE, null=True, related_name="proposals")
    #: The agent that will own a new document, or that gains or loses a shared one.
    recipient = models.ForeignKey(Agent, models.CASCADE, null=True, related_name="+")
    proposer = models.CharField(max_length=ID_LENGTH)
    #: The proposer, if that is an agent.
    agent = models.ForeignKey(Agent, models.CASCADE, null=True, related_name="proposals")
    #: The ids of the members who are said to have written it, though another sent it.
    authors = models.JSONField(default=list)
    pull_request = models.ForeignKey(
        PullRequest, models.SET_NULL, null=True, related_name="proposals"
    )
    #: It is not applied until the default branch holds it.
    awaits_merge = models.BooleanField(default=False)
    #: Written in the same transaction as the proposal; foreign keys are checked at its end.
    current = models.OneToOneField("Revision", models.DO_NOTHING, related_name="+")
    status = models.CharField(max_length=20, choices=Status, default=Status.CHECKING)
    #: Why it has this status, where the checks and decisions do not say.
    detail = models.TextField(blank=True)
    risk = models.CharField(max_length=6, choices=RISK_CHOICES)
    fingerprint = models.CharField(max_length=64, db_index=True)
    repeats = models.PositiveIntegerField(default=0)
    #: Shared by open proposals that say the same, or that rewrite the same entry.
    group = models.CharField(max_length=ID_LENGTH, blank=True)
    #: The proposal that a reviewer chose over this one. This closes when that applies.
    yields_to = models.CharField(max_length=ID_LENGTH, blank=True)
    assignee = models.CharField(max_length=ID_LENGTH, blank=True)
    #: Planted by the system, though shown to reviewers as ``agent``'s.
    is_drill = models.BooleanField(default=False)
    #: Set once reviewers have been warned.
    expires_at = models.DateTimeField(null=True)
    #: The version that a rollback goes back to.
    restores = models.PositiveIntegerField(null=True)
    applied_version = models.PositiveIntegerField(null=True)
    created_at = models.DateTimeField(default=timezone.now)
    status_since = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(fields=["workspace", "status", "status_since"]),
            models.Index(fields=["document", "status"]),
            models.Index(fields=["agent", "status"]),
            models.Index(fields=["agent", "created_at"]),
            models.Index(fields=["workspace", "status_since"]),
            models.Index(fields=["group", "status"]),
        ]
        constraints = [
            models.CheckConstraint(
                condition=Q(status=Status.APPLIED) ^ Q(applied_version__isnull=True),
                name="only_applied_proposals_have_a_version",
            ),
            models.CheckConstraint(
                condition=~Q(is_drill=True, status__in=[Status.APPROVED, Status.APPLIED]),
                name="a_drill_never_applies",
            ),
        ]

    def __str__(self) -> str:
        return self.id

    def get_absolute_url(self) -> str:
        return reverse("proposal", args=[self.workspace.slug, self.id])

    @property
    def is_open(self) -> bool:
        return self.status in OPEN

    @property
    def is_machine_made(self) -> bool:
        """By an agent, or drafted by Mnemogate. Its rollbacks only restore what people approved."""
        is_drafted = self.proposer == SYSTEM and self.purpose != Purpose.ROLLBACK
        return self.agent_id is not None or is_drafted

    @property
    def changes_text(self) -> bool:
        return self.purpose in CHANGING_TEXT

    @property
    def new_baseline(self) -> int | None:
        """A rollback that undoes the baseline takes it along, or going back would be drift."""
        if self.purpose == Purpose.ROLLBACK and self.document and self.restores:
            return self.restores if self.restores < self.document.baseline else None
        return None

    @property
    def can_have_trial(self) -> bool:
        """It changes text that runs are served, and for more than one subject."""
        is_served_widely = Kind(self.kind).is_served and not self.subject_id
        is_edit = self.purpose in (Purpose.EDIT, Purpose.ROLLBACK)
        return is_served_widely and is_edit and not self.pull_request_id

    @property
    def latest_trial(self) -> Trial | None:
        tried = Trial.objects.filter(document=self.document_id, candidate__source=self.id)
        return tried.order_by("started_at").last() if self.can_have_trial else None

    @property
    def breached_trial(self) -> Trial | None:
        """A later trial that was stopped in time must not hide it."""
        tried = Trial.objects.filter(document=self.document_id, candidate__source=self.id)
        # A breach may come to light only after a trial has ended for another reason.
        breached = Q(ending=Ending.GUARD) | Q(conclusion__breached__0__isnull=False)
        return tried.filter(breached).last() if self.current.number > 1 else None


class Revision(models.Model):
    id = id_field("rev")
    proposal = models.ForeignKey(Proposal, models.CASCADE, related_name="revisions")
    number = models.PositiveIntegerField()
    author = models.CharField(max_length=ID_LENGTH)
    base_version = models.PositiveIntegerField()
    rationale = models.TextField()
    evidence = models.JSONField(default=list)
    #: How many changes of each kind it has, for lists.
    counts = models.JSONField(default=dict)
    #: An import's file and encoding.
    path = models.CharField(max_length=limits.PATH_CHARACTERS, blank=True)
    encoding = models.CharField(max_length=20, blank=True)
    #: Where the document was, if this moves it to ``path``.
    moved_from = models.CharField(max_length=limits.PATH_CHARACTERS, blank=True, default="")
    #: A TrialPlan, if approving it starts a trial rather than applying it.
    trial = models.JSONField(null=True)
    #: It only plans a trial or follows one, so its author wrote none of the text.
    is_reissue = models.BooleanField(default=False)
    digest_key = models.CharField(max_length=64)
    digest = models.CharField(max_length=64)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint("proposal", "number", name="one_revision_per_number")
        ]

    def __str__(self) -> str:
        return f"revision {self.number}"

    @property
    def trial_plan(self) -> TrialPlan | None:
        return TrialPlan.model_validate(self.trial) if self.trial else None


class StoredChange(EntryContent):
    """A Change. Proposed text waits here, away from the tables that agents are served from."""

    revision = models.ForeignKey(Revision, models.CASCADE, related_name="changes")
    position = models.PositiveIntegerField()
    op = models.CharField(max_length=10, choices=[(op.value, op.value) for op in Op])
    entry = models.CharField(max_length=ID_LENGTH, db_index=True)
    base = models.CharField(max_length=ID_LENGTH, blank=True)
    anchor = models.CharField(max_length=ID_LENGTH, blank=True)
    #: The id that its text will have once applied. Empty if it brings no value.
    entry_revision = models.CharField(max_length=ID_LENGTH, blank=True)
    before = models.TextField(blank=True)
    after = models.TextField(blank=True)

    class Meta:
        ordering = ["position"]

    def __str__(self) -> str:
        return f"{self.op} {self.entry}"


class RepeatEvidence(models.Model):
    """A record that a repeat cited. No verifier has seen it, so it stays out of the revision."""

    proposal = models.ForeignKey(Proposal, models.CASCADE, related_name="repeat_evidence")
    record = models.ForeignKey(Record, models.CASCADE, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint("proposal", "record", name="one_citation_per_record")
        ]

    def __str__(self) -> str:
        return self.record_id
