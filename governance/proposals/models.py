from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from audit.fields import ID_LENGTH, id_field
from governance.verifiers.base import Risk, Severity
from memory import limits
from memory.documents.models import KIND_CHOICES, Document, Entry, EntryContent
from memory.formats.entries import Op
from memory.records.models import Record
from memory.workspaces.models import Agent, Subject, Workspace

RISK_CHOICES = [(risk.value, risk.value) for risk in Risk]


class Status(models.TextChoices):
    CHECKING = "checking"
    PENDING = "pending"
    BLOCKED = "blocked"
    CHANGES_REQUESTED = "changes_requested", "Changes requested"
    CONFLICTED = "conflicted"
    APPROVED = "approved"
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
    #: Written in the same transaction as the proposal; foreign keys are checked at its end.
    current = models.OneToOneField("Revision", models.DO_NOTHING, related_name="+")
    status = models.CharField(max_length=20, choices=Status, default=Status.CHECKING)
    #: Why it has this status, where the checks and decisions do not say.
    detail = models.TextField(blank=True)
    risk = models.CharField(max_length=6, choices=RISK_CHOICES)
    fingerprint = models.CharField(max_length=64, db_index=True)
    repeats = models.PositiveIntegerField(default=0)
    applied_version = models.PositiveIntegerField(null=True)
    created_at = models.DateTimeField(default=timezone.now)
    status_since = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [
            models.Index(fields=["workspace", "status", "status_since"]),
            models.Index(fields=["document", "status"]),
            models.Index(fields=["agent", "status"]),
        ]
        constraints = [
            models.CheckConstraint(
                condition=Q(status=Status.APPLIED) ^ Q(applied_version__isnull=True),
                name="only_applied_proposals_have_a_version",
            )
        ]

    def __str__(self) -> str:
        return self.id

    def get_absolute_url(self) -> str:
        return reverse("proposal", args=[self.workspace.slug, self.id])

    @property
    def is_open(self) -> bool:
        return self.status in OPEN

    @property
    def changes_text(self) -> bool:
        return self.purpose in (Purpose.CREATE, Purpose.EDIT, Purpose.ROLLBACK)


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
    digest_key = models.CharField(max_length=64)
    digest = models.CharField(max_length=64)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint("proposal", "number", name="one_revision_per_number")
        ]

    def __str__(self) -> str:
        return f"revision {self.number}"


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


class CheckStatus(models.TextChoices):
    FAILED = "failed"
    ERRORED = "errored"
    WARNED = "warned"
    PENDING = "pending"
    PASSED = "passed"
    SKIPPED = "skipped"


#: The figures of a check that was skipped for want of set-up.
LACKS_SETUP: dict[str, object] = {"set_up": False}


class Check(models.Model):
    id = id_field("chk")
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="checks")
    verifier = models.CharField(max_length=60)
    status = models.CharField(max_length=10, choices=CheckStatus, default=CheckStatus.PENDING)
    #: Why it was skipped, or errored.
    detail = models.TextField(blank=True)
    figures = models.JSONField(default=dict)
    #: The policy and document that it ran against. When they move on, it runs again.
    context = models.CharField(max_length=40, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint("revision", "verifier", name="one_check_per_verifier")
        ]

    def __str__(self) -> str:
        return f"{self.verifier}: {self.status}"

    @property
    def lacks_setup(self) -> bool:
        return self.status == CheckStatus.SKIPPED and self.figures == LACKS_SETUP


class Posting(models.Model):
    """What outside CI said with its check. Agents never read it."""

    id = id_field("pst")
    posted_as = models.OneToOneField(Check, models.CASCADE, related_name="posting")
    key = models.CharField(max_length=ID_LENGTH)
    summary = models.TextField(blank=True)
    url = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name = "outside check"

    def __str__(self) -> str:
        return self.id


class Trial(models.Model):
    """One golden case or past episode of a replay. Agents never read it."""

    id = id_field("trl")
    run_by = models.ForeignKey(Check, models.CASCADE, related_name="trials")
    part = models.CharField(max_length=10)
    agent = models.ForeignKey(Agent, models.CASCADE, related_name="+")
    subject = models.ForeignKey(Subject, models.CASCADE, null=True, related_name="+")
    #: Its words are not copied, and the trial goes when it does.
    episode = models.ForeignKey(Record, models.CASCADE, null=True, related_name="trials")
    #: A case's, as it then was.
    input = models.TextField(blank=True)
    #: What it was made from was altered while it ran, so only its scores were stored.
    is_withheld = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]
        verbose_name = "replay trial"

    def __str__(self) -> str:
        return self.id


class Attempt(models.Model):
    """The answer to a trial with the current version, or with the candidate."""

    id = id_field("att")
    trial = models.ForeignKey(Trial, models.CASCADE, related_name="attempts")
    is_candidate = models.BooleanField()
    #: Empty if the runner gave no answer.
    passed = models.BooleanField(null=True)
    milliseconds = models.PositiveIntegerField()
    violations = models.PositiveIntegerField()
    output = models.TextField(blank=True)
    writes = models.TextField(blank=True)
    faults = models.TextField(blank=True)

    class Meta:
        ordering = ["is_candidate"]
        verbose_name = "replayed answer"

    def __str__(self) -> str:
        return self.id


class Finding(models.Model):
    found_by = models.ForeignKey(Check, models.CASCADE, related_name="findings")
    #: Its public id, which is the same whenever the same thing is found in the same text.
    key = models.CharField(max_length=ID_LENGTH)
    severity = models.CharField(max_length=5, choices=[(s.value, s.value) for s in Severity])
    code = models.CharField(max_length=60)
    message = models.TextField()
    entry = models.CharField(max_length=ID_LENGTH, blank=True)
    #: Another entry that it is about, such as the one that this contradicts.
    related = models.CharField(max_length=ID_LENGTH, blank=True)
    start = models.PositiveIntegerField(null=True)
    end = models.PositiveIntegerField(null=True)
    risk = models.CharField(max_length=6, choices=RISK_CHOICES)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.severity}: {self.code}"

    @property
    def rank(self) -> int:
        """Sorts the gravest first."""
        return -list(Severity).index(Severity(self.severity))


class Waiver(models.Model):
    id = id_field("wvr")
    proposal = models.ForeignKey(Proposal, models.CASCADE, related_name="waivers")
    finding = models.CharField(max_length=ID_LENGTH)
    reviewer = models.CharField(max_length=ID_LENGTH)
    reason = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint("proposal", "finding", name="one_waiver_per_finding")
        ]

    def __str__(self) -> str:
        return self.id


class Verdict(models.TextChoices):
    APPROVE = "approve", "approved"
    REJECT = "reject", "rejected"
    REQUEST_CHANGES = "request_changes", "requested changes"


class Decision(models.Model):
    id = id_field("dec")
    proposal = models.ForeignKey(Proposal, models.CASCADE, related_name="decisions")
    revision = models.ForeignKey(Revision, models.CASCADE, related_name="decisions")
    reviewer = models.CharField(max_length=ID_LENGTH)
    verdict = models.CharField(max_length=20, choices=Verdict)
    reason = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    #: When it was voided, lifted, or replaced by its reviewer's next decision.
    ended_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["created_at"]
        constraints = [
            models.UniqueConstraint(
                "proposal",
                "reviewer",
                condition=Q(ended_at=None),
                name="one_live_decision_per_reviewer",
            )
        ]

    def __str__(self) -> str:
        return f"{self.verdict} on {self.revision_id}"


class Comment(models.Model):
    """People's talk about a proposal. Agents never read it."""

    id = id_field("cmt")
    proposal = models.ForeignKey(Proposal, models.CASCADE, related_name="comments")
    author = models.CharField(max_length=ID_LENGTH)
    entry = models.CharField(max_length=ID_LENGTH, blank=True)
    text = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return self.id


class SecondLook(models.Model):
    """A request that reviewers read a live entry again, after compliance work touched it."""

    id = id_field("lok")
    entry = models.ForeignKey(Entry, models.CASCADE, related_name="second_looks")
    why = models.CharField(
        max_length=10,
        choices={
            "redacted": "words were redacted, which can weaken a rule.",
            "derived": "it was drawn from records of someone who has been erased.",
            "restricted": "it is kept from agents while someone's data is restricted.",
        },
    )
    created_at = models.DateTimeField(default=timezone.now)
    closed_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.id
