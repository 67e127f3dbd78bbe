"""Erasing a subject. Each step can be run again, so a crash only delays it."""

from collections import Counter
from collections.abc import Collection

from django.db.models import Count, Q
from django.utils import timezone

from audit import ledger
from audit.digests import keyed_digest
from governance.compliance import events, purging
from governance.compliance.models import Item, RequestStatus, SubjectRequest, Why
from governance.compliance.rights import exporting, progress, restriction, scanning, search, traces
from governance.compliance.rights.rewriting import MARK, Rewrite, Rewriter
from governance.proposals.actions.aftermath import ask_for_second_look
from governance.proposals.models import Proposal
from memory.documents import erasing
from memory.documents.models import Document, EntryRevision, new_stamp
from memory.records import scopes
from memory.records.models import Record
from memory.runs.models import Checkpoint, Run
from memory.text.identifiers import Mentions, replaced
from memory.text.spans import without_overlaps
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked

#: What is deleted whole, taking with it the rows that belong to it. Other rows are redacted.
DELETED_WHOLE = [model._meta.label for model in (Record, Run, Checkpoint, Document, Proposal)]
#: Data can arrive while a pass is under way, so passes repeat until one finds nothing.
MOST_PASSES = 3


def erase(actor: Actor, request: SubjectRequest, *, is_replay: bool = False) -> None:
    identifiers = search.chosen_identifiers(request)
    mentions = Mentions(identifiers)
    request.traces = traces.traces_of(actor.workspace, identifiers.values())
    if not is_replay:
        note_in_ledger(request, request.traces)
    restriction.stop_serving_subject(actor, request.subject)

    for _ in range(MOST_PASSES):
        progress.begin(request, "Searching")
        search.refresh(request)
        if not _work_off(actor, request, mentions):
            break
    exporting.withdraw_exports(actor, mentions, of=request.subject)

    with locked(actor.workspace):
        request.refresh_from_db(fields=["detail", "extension_reason", "identity_note"])
        request.result = _tally(request)
        request.items.all().delete()
        _forget(request)
        progress.move(actor, request, RequestStatus.PURGING)
        purging.request_purge(actor.workspace_id)


def note_in_ledger(request: SubjectRequest, traced: list[traces.Trace]) -> None:
    ledger.append(
        request.type,
        request.workspace_id,
        request=request.id,
        subject=request.subject_id,
        received_on=request.received_on.isoformat(),
        traces=traced,
        excluded=request.excluded,
    )


def _work_off(actor: Actor, request: SubjectRequest, mentions: Mentions) -> bool:
    """Deal with what the search found, and say whether there was anything."""
    held = actor.workspace.subjects.exclude(held_at=None).values("id")
    request.items.filter(outcome="", included=True, owner__in=held).update(outcome="held")
    waiting = request.items.filter(outcome="", included=True)
    if not waiting.exists():
        return False

    # A checkpoint is opaque, so no word can be cut out of one.
    whole = Q(model__in=DELETED_WHOLE) & (~Q(why=Why.MENTION) | Q(model=Checkpoint._meta.label))
    for items in progress.working_through(request, "Deleting", waiting.filter(whole)):
        with locked(actor.workspace):
            delete_rows(actor, items[0].model, [item.row for item in items])
            _settle(actor, request, items, "deleted")

    rewrite = _redacting(mentions, request.salt)
    for items in progress.working_through(request, "Redacting", waiting, size=50):
        with locked(actor.workspace), Rewriter(actor) as rewriter:
            _redact(request, rewriter, items, rewrite)
    return True


def delete_rows(actor: Actor, label: str, ids: Collection[str]) -> None:
    """The caller holds the workspace's lock."""
    found = scanning.declaration_of(label).model._default_manager.filter(pk__in=ids)
    if label == Document._meta.label:
        for document in Document.objects.filter(id__in=ids):
            erasing.erase(actor, document)
    elif label == Record._meta.label:
        with scopes.changing(set(found.values_list("scope", flat=True))) as changed:
            found.only("pk").delete()
            for scope in changed.values():
                scope.stamp = new_stamp()
    else:
        found.only("pk").delete()


def _redact(
    request: SubjectRequest, rewriter: Rewriter, items: list[Item], rewrite: Rewrite
) -> None:
    model = scanning.declaration_of(items[0].model).model
    found = model._default_manager.all()
    if model is not Record:
        # A record is locked through its scope, which its writers take first.
        found = found.select_for_update(no_key=True)
    rows = {str(row.pk): row for row in found.filter(pk__in=[item.row for item in items])}
    outcomes: dict[str, list[Item]] = {}
    for item in items:
        # A row that is not there went with the run, document or proposal that it belonged to.
        outcome = "deleted"
        if row := rows.get(item.row):
            outcome = "redacted" if rewriter.everywhere_in(row, rewrite) else "unchanged"
        if isinstance(row, EntryRevision) and outcome == "unchanged" and item.why == Why.DERIVED:
            is_live = erasing.is_live(row)
            outcome = "for review" if is_live else outcome
            if is_live:
                ask_for_second_look(rewriter.actor, row.entry, "derived")
        outcomes.setdefault(outcome, []).append(item)
    for outcome, settled in outcomes.items():
        _settle(rewriter.actor, request, settled, outcome)


def _settle(actor: Actor, request: SubjectRequest, items: list[Item], outcome: str) -> None:
    progress.settle(items, outcome)
    if outcome in ("deleted", "redacted"):
        events.ERASED.record(actor, request.id, how=outcome, items=[item.key for item in items])


def _redacting(mentions: Mentions, salt: str) -> Rewrite:
    def rewrite(text: str, is_name: bool) -> str:
        spans = mentions.find(text) if text else []
        if not is_name:
            return replaced(text, spans, MARK)
        for span in reversed(without_overlaps(spans)):
            tag = keyed_digest(salt, text[span.start : span.end])[:6]
            text = f"{text[: span.start]}redacted-{tag}{text[span.end :]}"
        return text

    return rewrite


def _tally(request: SubjectRequest) -> dict[str, object]:
    counts: dict[str, Counter[str]] = {}
    for model, outcome, count in request.items.values_list("model", "outcome").annotate(
        Count("id")
    ):
        counts.setdefault(outcome or "excluded", Counter())[scanning.noun_of(model)] += count
    kept = request.items.filter(Q(outcome="held") | Q(included=False))
    return {
        "counts": counts,
        "kept": list(kept.values_list("key", flat=True)),
        "identifiers_excluded": len(search.identifiers_of(request.subject))
        - len(search.chosen_identifiers(request)),
        "erased_at": timezone.now().isoformat(),
    }


def _forget(request: SubjectRequest) -> None:
    """The subject's row stays, nameless, for the register and for whatever the officer kept."""
    subject = request.subject
    subject.identifiers.all().delete()
    subject.external_id, subject.erased_at = f"erased {subject.id}", timezone.now()
    subject.save(update_fields=["external_id", "erased_at"])
    subject.requests.update(corrections={})
