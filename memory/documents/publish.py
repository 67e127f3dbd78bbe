"""The writes that the gate makes once people have approved. Nothing else may call these.

An import contract names their callers.
"""

from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone

from audit.digests import new_key
from memory.documents import events, signals, trials
from memory.documents.digests import entry_digest, scope_digest, terms_digest, version_digest
from memory.documents.models import Document, Ending, Entry, EntryRevision, Trial, Version
from memory.documents.revocations import heir_of
from memory.documents.snapshots import in_batches
from memory.errors import Forbidden
from memory.formats.entries import EntryData
from memory.formats.trial_plan import TrialPlan
from memory.workspaces.actors import Actor
from memory.workspaces.locking import needs_lock
from memory.workspaces.models import Agent, Subject


@needs_lock
def create_document(
    actor: Actor, *, name: str, kind: str, owner: Agent | None, subject: Subject | None
) -> Document:
    """An empty document, which the same transaction must give its first version."""
    document = actor.workspace.documents.create(name=name, kind=kind, owner=owner, subject=subject)
    if owner:
        document.agents.add(owner)
        events.ATTACHED.record(actor, document.id, document=document.id, agent=owner.id)
    return document


@needs_lock
def publish(
    actor: Actor,
    document: Document,
    entries: Sequence[EntryData],
    *,
    source: str,
    candidate: Sequence[EntryData] | None = None,
) -> Version:
    """Make these entries the live version. Revisions that are already stored are shared.

    A running trial ends, unless it is given a ``candidate`` to go on with.
    """
    # The operator may only revoke, as when a restore applies a person's revocation again.
    if actor.member is None and not (actor.is_admin and source.startswith("ent_")):
        raise Forbidden("Only a person's decision changes a document.")
    number = document.version + 1
    version, digest = _store_version(actor, document, entries, source, number)
    document.version = number
    if candidate is not None and (trial := trials.running(document)):
        _update_candidate(actor, document, trial, candidate)
    else:
        trials.end(actor, document, Ending.DOCUMENT)
    document.save_changed("version", "path", "encoding")
    events.VERSION_PUBLISHED.record(
        actor,
        document.id,
        document=document.id,
        version=version.number,
        source=source,
        scope=scope_digest(document.kind, document.subject_id),
        digest=digest,
    )
    return version


@needs_lock
def start_trial(
    actor: Actor, document: Document, entries: Sequence[EntryData], plan: TrialPlan, *, source: str
) -> Trial:
    """Serve these entries to a share of subjects. The live version stays as it is."""
    if actor.member is None:
        raise Forbidden("Only a person's decision starts a trial.")
    candidate, digest = _store_version(actor, document, entries, source, None)
    trial = document.trials.create(
        candidate=candidate,
        terms=plan.model_dump(),
        started_at=candidate.created_at,
        ends_at=candidate.created_at + timedelta(days=plan.days),
    )
    document.trial = trial.id
    document.save(update_fields=["trial"])
    events.TRIAL_STARTED.record(
        actor,
        document.id,
        document=document.id,
        experiment=trial.id,
        source=source,
        share=plan.share,
        days=plan.days,
        terms=terms_digest(trial),
        digest=digest,
    )
    return trial


@needs_lock
def move_baseline(actor: Actor, document: Document, number: int) -> None:
    """It changes nothing that is served, so a trial goes on."""
    earlier, document.baseline = document.baseline, number
    document.save_changed("baseline")
    events.BASELINE_SET.record(actor, document.id, document=document.id, version=number)
    if number != earlier:
        signals.baseline_moved.send(Document, actor=actor, document=document)


@needs_lock
def attach(actor: Actor, document: Document, agent: Agent) -> None:
    """Serve it to one more agent. From then on it is shared, and no longer anyone's own."""
    document.agents.add(agent)
    document.owner = None
    trials.save_changed(actor, document, "owner")
    events.ATTACHED.record(actor, document.id, document=document.id, agent=agent.id)


@needs_lock
def detach(actor: Actor, document: Document, agent: Agent) -> None:
    document.agents.remove(agent)
    trials.save_changed(actor, document)
    events.DETACHED.record(actor, document.id, document=document.id, agent=agent.id)


@needs_lock
def retire(actor: Actor, document: Document) -> None:
    document.retired_at = timezone.now()
    trials.save_changed(actor, document, "retired_at")
    events.RETIRED.record(actor, document.id, document=document.id)


def _update_candidate(
    actor: Actor, document: Document, trial: Trial, entries: Sequence[EntryData]
) -> None:
    """Both arms get the change, so they still differ only in what is on trial."""
    version, digest = _store_version(actor, document, entries, trial.candidate.source, None)
    trial.updated_candidate = version.id
    trial.save(update_fields=["updated_candidate"])
    events.TRIAL_UPDATED.record(
        actor,
        document.id,
        document=document.id,
        experiment=trial.id,
        candidate=version.id,
        digest=digest,
    )


def _store_version(
    actor: Actor, document: Document, entries: Sequence[EntryData], source: str, number: int | None
) -> tuple[Version, str]:
    """The version, and its digest."""
    version = document.versions.create(
        number=number,
        parent=document.versions.filter(number=document.version).only("id", "document").first(),
        layout=[[entry.revision, entry.before, entry.after] for entry in entries],
        source=source,
        author=actor.id,
    )
    heirs = _new_heirs_to_locks(document, entries)
    digests = _store_revisions(version, entries)
    for heir in heirs:
        document.entries.filter(id=heir).update(locked=True)
        document.save_changed()
        events.ENTRY_LOCKED.record(actor, document.id, document=document.id, entry=heir)
    if number and document.trials.exists():
        # Text that was only ever on trial counts as brought in by the version that adopts it.
        for ids in in_batches(list(digests)):
            EntryRevision.objects.filter(id__in=ids, version__number=None).update(version=version)
    slots = ((digests[each.revision], each.before, each.after) for each in entries)
    return version, version_digest(slots)


def _new_heirs_to_locks(document: Document, entries: Sequence[EntryData]) -> list[str]:
    """An earlier wording of a revoked entry comes back under the lock that the entry had."""
    locked = document.entries.filter(locked=True).exclude(revoked_at=None)
    heirs = {*map(heir_of, locked.values_list("id", flat=True))} & {each.id for each in entries}
    return sorted(heirs - {*document.entries.filter(id__in=heirs).values_list("id", flat=True)})


def _store_revisions(version: Version, entries: Sequence[EntryData]) -> dict[str, str]:
    """Store the revisions that are new, and give the digests of all."""
    digests = {
        revision: digest
        for ids in in_batches([entry.revision for entry in entries])
        for revision, digest in EntryRevision.objects.filter(id__in=ids).values_list("id", "digest")
    }
    new = [_revision(version, entry) for entry in entries if entry.revision not in digests]
    Entry.objects.bulk_create(
        [Entry(id=revision.entry_id, document=version.document) for revision in new],
        ignore_conflicts=True,
    )
    EntryRevision.objects.bulk_create(new)
    return digests | {revision.id: revision.digest for revision in new}


def _revision(version: Version, entry: EntryData) -> EntryRevision:
    key = new_key()
    return EntryRevision(
        id=entry.revision,
        entry_id=entry.id,
        version=version,
        body=entry.body,
        path=entry.path,
        blob=entry.blob,
        encoding=entry.encoding,
        executable=entry.executable,
        digest_key=key,
        digest=entry_digest(key, entry),
    )
