"""Redacting chosen words of a record, an entry, a proposal or a comment."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Model

from audit import ledger
from audit.digests import keyed_digest
from audit.registry import DECLARATIONS
from governance.compliance import events, purge
from governance.compliance.models import Redaction
from governance.compliance.people.selectors import require_officer
from governance.compliance.redaction.copies import Copy, find_copies
from governance.compliance.redaction.targets import Target, echoes_of, target_of, versions_of
from governance.compliance.rights import export_lifecycle, offers, scan
from governance.compliance.rights.redact import Cutter, Rewriter, refuse_if_held, subject_of
from memory.clean_input import clean_note
from memory.errors import Invalid
from memory.text.spans import Span
from memory.workspaces.actions.subjects import note_viewing
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked, needs_lock

#: Shorter words than this are too common to be taken out of other revisions.
DISTINCTIVE_CHARACTERS = 3


@dataclass(frozen=True)
class Choice:
    """Words, the text that they were chosen in, and where in it."""

    words: str
    text: str
    starts: list[int]

    def find(self, text: str) -> list[Span]:
        """In any other text, the words go wherever they stand."""
        starts = self.starts
        if text != self.text:
            is_distinctive = len(self.words.strip()) >= DISTINCTIVE_CHARACTERS
            starts = _occurrences(self.words, text) if is_distinctive else []
        return [Span(start, start + len(self.words), "") for start in starts]


def look_at(actor: Actor, target_id: str) -> Target:
    require_officer(actor)
    target = target_of(actor, target_id)
    note_viewing(actor, [subject_of(target.row)])
    return target


class Redacted(NamedTuple):
    redaction: Redaction
    #: The copies that still hold the words.
    left: list[Copy]


def redact_span(
    actor: Actor, target_id: str, start: int, end: int, reason: str, *, with_copies: bool = False
) -> Redacted:
    require_officer(actor)
    with locked(actor.workspace):
        target = target_of(actor, target_id)
        length, lead = len(target.before + target.text + target.after), len(target.before)
        first = max(start - lead, 0)
        words = target.text[first : max(end - lead, 0)]
        if not words or end > length:
            raise Invalid(f"start and end must mark words within the text's {length:,} characters.")
        choice = Choice(words, target.text, [first])
        return _with_copies(actor, target_id, target, choice, reason, lambda _: with_copies)


def redact_words(
    actor: Actor, target_id: str, words: str, reason: str, copies: Collection[str] = ()
) -> Redacted:
    """Wherever they stand in its text, and in these copies."""
    require_officer(actor)
    with locked(actor.workspace):
        target = target_of(actor, target_id)
        return _with_copies(
            actor, target_id, target, _chosen(target, words), reason, copies.__contains__
        )


def look_for_copies(actor: Actor, target_id: str, words: str) -> list[Copy]:
    target = look_at(actor, target_id)
    return _copies(actor, target, _chosen(target, words))


def digest_of(actor: Actor, words: str) -> str:
    return keyed_digest(actor.workspace.digest_key, "redaction", words)


@needs_lock
def carry_out(
    actor: Actor, redaction: Redaction, choice: Choice, rows: Iterable[Model]
) -> list[Model]:
    """Gives the rows that changed."""
    cutter = Cutter(choice.find)
    with Rewriter(actor) as rewriter:
        changed = [row for row in rows if rewriter.cut(row, cutter)]
    if changed:
        redaction.save(force_insert=True)
        events.REDACTED.record(
            actor,
            redaction.target,
            redaction=redaction.id,
            starts=choice.starts,
            length=len(choice.words),
        )
        keys = [scan.key_of(DECLARATIONS[type(row)], row.pk) for row in changed]
        export_lifecycle.withdraw(actor, keys, choice.find)
        purge.request_purge(actor.workspace_id)
    return changed


def _chosen(target: Target, words: str) -> Choice:
    # A browser sends line ends in its own way.
    spellings = (re.sub(r"\r?\n", line_end, words) for line_end in ("\n", "\r\n"))
    texts = f"{target.text}\0{getattr(target.row, 'origin', '')}"
    words = next((each for each in spellings if each.strip() and each in texts), "")
    if not words:
        raise Invalid("Select words in the text, or type them exactly as they stand there.")
    return Choice(words, target.text, _occurrences(words, target.text))


def _copies(actor: Actor, target: Target, choice: Choice) -> list[Copy]:
    if len(choice.words.strip()) < DISTINCTIVE_CHARACTERS:
        return []
    own = {(type(row), row.pk) for row in versions_of(actor, target.row)}
    return find_copies(actor, target.row, choice.words, own)


def _with_copies(
    actor: Actor,
    target_id: str,
    target: Target,
    choice: Choice,
    reason: str,
    is_wanted: Callable[[str], bool],
) -> Redacted:
    refuse_if_held(actor, target.row)
    copies, left = _copies(actor, target, choice), []
    reason = Cutter(choice.find).text(clean_note(reason, "A reason"))
    rows = [*versions_of(actor, target.row), *echoes_of(actor, choice.words)]
    if not (redaction := _redact(actor, target_id, rows, choice, reason)):
        raise Invalid("That would redact nothing. In a setting, brackets and quotes stay.")
    for copy in copies:
        done = [
            _redact(
                actor,
                copy.id,
                [model._default_manager.get(pk=pk) for model, pk in keys],
                Choice(words, "", []),
                reason,
            )
            for words, keys in copy.rows.items()
            if is_wanted(copy.id) and not copy.is_held
        ]
        if not (done and all(done)):
            left.append(copy)
    offers.forget_all(actor)
    return Redacted(redaction, left)


def _redact(
    actor: Actor, target_id: str, rows: list[Model], choice: Choice, reason: str
) -> Redaction | None:
    redaction = Redaction(
        workspace=actor.workspace, target=target_id, officer=actor.id, reason=reason
    )
    if not (changed := carry_out(actor, redaction, choice, rows)):
        return None
    ledger.append(
        "redaction",
        actor.workspace_id,
        id=redaction.id,
        target=target_id,
        rows=[(row._meta.label, row.pk) for row in changed],
        starts=choice.starts,
        length=len(choice.words),
        digest=digest_of(actor, choice.words),
    )
    return redaction


def _occurrences(words: str, text: str) -> list[int]:
    return [match.start() for match in re.finditer(re.escape(words), text)]
