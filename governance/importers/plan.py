"""Deciding, without writing, what becomes of each row. A dry run ends here."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from django.utils import timezone

from audit.digests import keyed_digest
from governance.compliance.rights.traces import Traced, erased_from
from governance.importers import selectors
from governance.importers.readers.result import Row
from governance.importers.reports import ERASED, SEEN, Report, Target
from memory import limits
from memory.clean_input import clean_text, strings_in
from memory.documents.selectors import setting
from memory.errors import Invalid, Refusal
from memory.formats.import_files import Skipped
from memory.formats.settings import GraphSchema
from memory.records.drafts import RecordDraft, Triple, screened
from memory.records.models import Hold, RecordKind
from memory.text.tokens import normalise_prose
from memory.workspaces.actors import Actor

BATCH = 500
Item = TypeVar("Item")


class Planned(NamedTuple):
    where: str
    digest: str
    #: With its credentials masked.
    draft: RecordDraft
    hold: str = ""


def plan(actor: Actor, target: Target, rows: Sequence[Row], report: Report) -> list[Planned]:
    """The rows to write, in order. The others go into the report with their reasons."""
    erased, now = erased_from(actor.workspace), timezone.now()
    schema = setting(actor, target.agent, GraphSchema)
    occurrences: Counter[str] = Counter()
    candidates = []
    for row in rows:
        try:
            draft, hold = _screened(actor, target, row, schema)
        except Refusal as refusal:
            report.refused.append(Skipped(row.where, refusal.detail))
            continue
        digest = _digest(actor, target, draft)
        occurrences[digest] += 1
        if is_about(erased, draft):
            report.left_out.append(Skipped(row.where, ERASED))
        elif draft.expires_at and draft.expires_at <= now:
            report.left_out.append(Skipped(row.where, "It has expired."))
        elif occurrences[digest] > 1 and not _may_recur(draft):
            report.left_out.append(Skipped(row.where, "It repeats an earlier row."))
        else:
            numbered = keyed_digest(actor.workspace.digest_key, digest, str(occurrences[digest]))
            candidates.append(Planned(row.where, numbered, draft, hold))

    planned = []
    for batch in batches(_keys_in_time_order(candidates)):
        seen = selectors.taken_in(actor, [each.digest for each in batch])
        latest = selectors.latest_values(actor, target.agent, {each.draft.key for each in batch})
        for each in batch:
            made, since = each.draft.occurred_at, latest.get((each.draft.subject, each.draft.key))
            if each.digest in seen:
                report.left_out.append(Skipped(each.where, SEEN))
            elif made and since and made < since:
                report.left_out.append(Skipped(each.where, "Its key has a newer value here."))
            else:
                planned.append(each)
    return planned


def batches(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    return (items[at : at + BATCH] for at in range(0, len(items), BATCH))


def is_about(erased: Traced, draft: RecordDraft) -> bool:
    if not erased:
        return False
    words = strings_in(
        [draft.text, draft.key, draft.thread, draft.origin, draft.relation, draft.metadata]
    )
    return erased.is_one(draft.subject or "") or bool(erased.spellings_in("\n".join(words)))


def check_subject(subject: str) -> None:
    if clean_text(subject, "The subject's id", limit=limits.IDENTIFIER_CHARACTERS) != subject:
        raise Invalid("The subject's id looks like a credential, which is never stored.")


def _screened(
    actor: Actor, target: Target, row: Row, schema: GraphSchema | None
) -> tuple[RecordDraft, str]:
    check_subject(row.subject)
    draft = RecordDraft(
        kind=RecordKind(row.kind),
        text=row.text,
        key=row.key,
        subject=row.subject or target.subject or None,
        thread=row.thread,
        source=row.source,
        origin=row.origin,
        importance=row.importance,
        occurred_at=row.occurred_at,
        expires_at=row.expires_at,
        metadata=row.metadata,
        relation=Triple(*row.relation) if row.relation else None,
    )
    record = screened(actor, draft)
    if schema and record.kind == RecordKind.RELATION and record.predicate not in schema.relations:
        raise Invalid(f"The agent's graph schema has no relation type {record.predicate!r}.")
    masked = replace(
        draft,
        text=record.text,
        key=record.key,
        thread=record.thread,
        origin=record.origin,
        metadata=record.metadata,
        relation=draft.relation and Triple(record.head, record.predicate, record.tail),
    )
    may_be_live = draft.subject or target.is_shared or target.agent.single_user
    return masked, record.hold or ("" if may_be_live else Hold.NO_SUBJECT)


def _may_recur(draft: RecordDraft) -> bool:
    """One may say "yes" twice, and a key may return to an old value."""
    return draft.kind == RecordKind.EPISODE or bool(draft.key)


def _digest(actor: Actor, target: Target, draft: RecordDraft) -> str:
    """Known by what it says, since the next export may number or order its rows otherwise."""
    when = draft.occurred_at.isoformat() if draft.occurred_at and _may_recur(draft) else ""
    place = (target.agent.id, draft.subject or "", draft.kind, draft.key, draft.thread, when)
    words = map(normalise_prose, draft.relation or [draft.text])
    return keyed_digest(actor.workspace.digest_key, "import", *place, *words)


def _keys_in_time_order(rows: list[Planned]) -> list[Planned]:
    """The last value of a key wins, and exports often list the newest first."""
    dated = {
        at: when for at, row in enumerate(rows) if row.draft.key and (when := row.draft.occurred_at)
    }
    moved = dict(zip(dated, sorted(dated, key=dated.__getitem__), strict=True))
    return [rows[moved.get(at, at)] for at in range(len(rows))]
