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
from memory.records import item_keys
from memory.records.actions import store_items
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
    candidates: list[Planned] = []
    first_at: dict[str, int] = {}
    for row in rows:
        try:
            draft, hold = _screened(actor, target, row, schema)
        except Refusal as refusal:
            report.refused.append(Skipped(row.where, refusal.detail))
            continue
        digest = _digest(actor, target, draft)
        if is_about(erased, draft):
            report.left_out.append(Skipped(row.where, ERASED))
        elif draft.expires_at and draft.expires_at <= now:
            report.left_out.append(Skipped(row.where, "It has expired."))
        elif digest in first_at and not _may_recur(draft):
            report.found_here(row.where, "It repeats an earlier row.")
            candidates[first_at[digest]] = _renewed(candidates[first_at[digest]], draft)
        else:
            occurrences[digest] += 1
            first_at.setdefault(digest, len(candidates))
            numbered = keyed_digest(actor.workspace.digest_key, digest, str(occurrences[digest]))
            candidates.append(Planned(row.where, numbered, draft, hold))

    planned = []
    for batch in batches(_keys_in_time_order([*_datable(candidates, report)])):
        seen = selectors.taken_in(actor, [each.digest for each in batch])
        for each in batch:
            if each.digest in seen:
                report.found_here(each.where, SEEN)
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
    if row.is_item:
        value = store_items.masked(item_keys.value_in(row.text))
        key = store_items.checked_key(item_keys.Address.of(row.key))
        row = replace(row, key=key, text=item_keys.text_of(value))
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
        is_item=row.is_item,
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


def _renewed(first: Planned, repeat: RecordDraft) -> Planned:
    """What is said again has the date on which it was last said."""
    dates = filter(None, [first.draft.occurred_at, repeat.occurred_at])
    return first._replace(draft=replace(first.draft, occurred_at=max(dates, default=None)))


def _may_recur(draft: RecordDraft) -> bool:
    """One may say "yes" twice, and a key may return to an old value."""
    return draft.kind == RecordKind.EPISODE or bool(draft.key)


def _digest(actor: Actor, target: Target, draft: RecordDraft) -> str:
    """Known by what it says, since the next export may number or order its rows otherwise."""
    when = draft.occurred_at.isoformat() if draft.occurred_at and _may_recur(draft) else ""
    place = (target.agent.id, draft.subject or "", draft.kind, draft.key, draft.thread, when)
    words = map(normalise_prose, draft.relation or [draft.text])
    return keyed_digest(actor.workspace.digest_key, "import", *place, *words)


def _datable(rows: Sequence[Planned], report: Report) -> Iterator[Planned]:
    """A value with no date counts as today's, and would displace all that have one."""
    dated = {(row.draft.subject, row.draft.key) for row in rows if row.draft.occurred_at}
    for row in rows:
        draft = row.draft
        if draft.key and not draft.occurred_at and (draft.subject, draft.key) in dated:
            why = "It has no date, and other values of its key do. Which is newer is unknown."
            report.refused.append(Skipped(row.where, why))
        else:
            yield row


def _keys_in_time_order(rows: list[Planned]) -> list[Planned]:
    """The last value of a key wins, and exports often list the newest first."""
    dated = {
        at: when for at, row in enumerate(rows) if row.draft.key and (when := row.draft.occurred_at)
    }
    moved = dict(zip(dated, sorted(dated, key=dated.__getitem__), strict=True))
    return [rows[moved.get(at, at)] for at in range(len(rows))]
