from collections.abc import Iterable

from django.db import transaction

from audit.models import Event
from memory import limits
from memory.clean_input import clean_text
from memory.errors import Forbidden, Invalid, TooLarge
from memory.workspaces import events
from memory.workspaces.actors import SYSTEM, Actor
from memory.workspaces.locking import writing
from memory.workspaces.models import Identifier, Subject


def ensure_subject(actor: Actor, external_id: str, identifiers: Iterable[str] = ()) -> Subject:
    """The subject that the caller knows by this id, made if need be, with these identifiers too."""
    if not (actor.agent or actor.is_reviewer or actor.is_compliance or actor.id == SYSTEM):
        raise Forbidden("A viewer may not add subjects.")
    texts = [_clean(text, "An identifier").strip() for text in identifiers]
    # Identifiers decide what an erasure cuts, in every document and record.
    if texts and not (actor.agent or actor.sees_everything):
        raise Forbidden("A reviewer who is limited to certain documents may not add identifiers.")
    with writing(actor.workspace_id):
        subject, is_new = actor.workspace.subjects.get_or_create(
            external_id=_clean(external_id, "A subject's id")
        )
        if subject.erased_at:
            raise Invalid("That id belongs to a subject who has been erased.")
        if is_new:
            events.SUBJECT_ADDED.record(actor, subject.id)
        if texts:
            add_identifiers(actor, subject, [Identifier(text=t, reporter=actor.id) for t in texts])
    return subject


def add_identifiers(actor: Actor, subject: Subject, identifiers: Iterable[Identifier]) -> None:
    """A person who gives one that an agent has reported vouches for it."""
    added = []
    for each in identifiers:
        known, is_new = subject.identifiers.get_or_create(
            text=each.text, defaults={"id": each.id, "reporter": each.reporter}
        )
        vouches = known.is_agents_word and not each.is_agents_word
        if vouches:
            known.vouched_by = each.reporter
            known.save(update_fields=["vouched_by"])
        if is_new or vouches:
            added.append(known.id)
    if added:
        if subject.identifiers.count() > limits.IDENTIFIERS_PER_SUBJECT:
            raise TooLarge(f"A subject has at most {limits.IDENTIFIERS_PER_SUBJECT} identifiers.")
        events.IDENTIFIERS_ADDED.record(actor, subject.id, identifiers=added)


def note_viewing(actor: Actor, subject_ids: Iterable[str | None]) -> None:
    """A person has been shown these subjects' data. What agents are served is in their runs."""
    if actor.member and (shown := sorted(set(filter(None, subject_ids)))):
        with transaction.atomic():
            Event.objects.bulk_create(events.SUBJECT_VIEWED.build(actor, each) for each in shown)


def _clean(text: str, what: str) -> str:
    if not text.strip():
        raise Invalid(f"{what} cannot be blank.")
    # Masking would make two different people one.
    if clean_text(text, what, limit=limits.IDENTIFIER_CHARACTERS) != text:
        raise Invalid(f"{what} looks like a credential, which is never stored.")
    return text
