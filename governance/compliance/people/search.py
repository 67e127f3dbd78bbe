"""Finding a person by what an officer has: a name, an address or a number, and seldom our id."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from django.db.models import OuterRef, TextField
from django.db.models.functions import Cast

from audit.snapshot import read_snapshot
from governance.compliance.people.selectors import is_known, require_officer
from governance.compliance.rights import offers, scan
from memory import limits
from memory.documents.snapshots import in_batches
from memory.errors import Conflict, Invalid, TooLarge
from memory.records.models import Record
from memory.text import sentences
from memory.text.detectors import personal_data
from memory.text.mentions.distinctiveness import Grade, grade
from memory.text.mentions.finder import Mentions
from memory.workspaces.actions.subjects import note_viewing
from memory.workspaces.actors import Actor, Via
from memory.workspaces.models import Subject
from memory.workspaces.selectors import MOST_NAMED, subjects_named

_EXCERPT_CHARACTERS = 200
_RECORDS_OF_EACH = 20


@dataclass
class Match:
    subject: Subject
    #: How many parts of the query their id or identifiers hold.
    named: int = 0
    #: Whether one of their records gives a part as a name, address or number of its own.
    is_stated: bool = False
    #: From a record of theirs, which may as well speak of someone else.
    excerpt: str = ""
    identifiers: list[str] = field(default_factory=list)

    @property
    def found_in(self) -> str:
        return "identifiers" if self.named else "details" if self.is_stated else "records"


def find_people(actor: Actor, query: str) -> list[Match]:
    """The likeliest first. Showing them is a look at their data."""
    require_officer(actor)
    if not query.strip():
        raise Invalid("Give a name, an e-mail or street address, a phone number or an id.")
    if len(query) > limits.IDENTIFIER_CHARACTERS:
        raise TooLarge(f"Search for at most {limits.IDENTIFIER_CHARACTERS} characters.")
    found = _matches(actor, query.strip())
    for each in found:
        each.identifiers = [one.text for one in each.subject.identifiers.order_by("id")]
    note_viewing(actor, (each.subject.id for each in found))
    return found


def subject_meant(
    actor: Actor, typed: str, *, may_be_new: bool, is_new: bool = False
) -> Subject | None:
    """The one with this id, as pasted. None if an id that nobody has is to be taken as it is.

    ``is_new`` is the officer's word that it is. ``may_be_new`` lets it pass if it resembles nobody.
    """
    everyone = actor.workspace.subjects.filter(erased_at=None).annotate(
        known=is_known(OuterRef("id"))
    )
    exact = (
        everyone.filter(**{name: text}).first()
        for name in ("external_id", "id")
        for text in (typed, typed.strip())
    )
    same = list(filter(None, exact))
    # An earlier slip may have left an empty subject under the very words.
    subject = next((each for each in same if each.known), next(iter(same), None))
    if is_new or (subject and (subject.known or typed == subject.id)) or not typed.strip():
        return subject
    is_worth_a_search = grade(typed) is not Grade.ORDINARY or not may_be_new
    alike = _matches(actor, typed.strip()) if is_worth_a_search else []
    ids = [
        e.subject.external_id for e in alike if e.subject != subject and (e.named or e.is_stated)
    ]
    how = (
        "tick “No agent has an id for this person”" if actor.via is Via.BROWSER else "`new_subject`"
    )
    if ids := ids[:5]:
        raise Conflict(
            f"Nothing is stored under this id. This looks like {' or '.join(ids)}. Use that id, or "
            f"say that this is someone else ({how}).",
            code="unknown-subject",
            subjects=ids,
        )
    if not (subject or may_be_new):
        raise Conflict(
            "Nobody has this id, name or address. Search for the person first, or say that they "
            f"are someone whom no agent has an id for ({how}).",
            code="unknown-subject",
            subjects=[],
        )
    return subject


def _matches(actor: Actor, query: str) -> list[Match]:
    parts = _parts_of(query)
    found: dict[str, Match] = {}
    for subject in (each for part in parts for each in subjects_named(actor, part)):
        found.setdefault(subject.id, Match(subject)).named += 1 + (subject.external_id == query)
    mentions = Mentions({part: part for part in parts})
    for record in _records_that_may_mention(actor, mentions):
        assert record.scope.subject
        texts = scan.texts_in([record.text, record.metadata], with_keys=False)
        if said := next(
            (s for text in texts for s in sentences.around(text, mentions.find(text))), ""
        ):
            match = found.setdefault(record.scope.subject.id, Match(record.scope.subject))
            labelled = offers.labelled_values(
                [offers.content_of(record.key, record.text), record.metadata]
            )
            is_stated = any(map(mentions.find, labelled))
            if is_stated > match.is_stated or not match.excerpt:
                match.is_stated, match.excerpt = is_stated, said[:_EXCERPT_CHARACTERS]
    ranked = sorted(found.values(), key=lambda e: (-e.named, -e.is_stated, e.subject.external_id))
    return ranked[:MOST_NAMED]


def _parts_of(query: str) -> list[str]:
    """A pasted "Ann Lee <ann@example.org>" is a name and an address."""
    parts, rest = [query], query
    for start, end, _ in reversed(personal_data.find(query)):
        parts.append(query[start:end])
        rest = f"{rest[:start]} {rest[end:]}"
    if rest != query and (name := re.sub(r"[<>()\";]|mailto:", " ", rest).strip(" ,")):
        parts.append(name)
    return list(dict.fromkeys(parts))


def _records_that_may_mention(actor: Actor, mentions: Mentions) -> Iterator[Record]:
    """Keyed facts first. A common word must not make this read the whole workspace closely."""
    theirs = actor.workspace.records.filter(
        scope__subject__isnull=False, scope__subject__erased_at=None
    )
    columns = theirs.order_by().values_list("pk", "key", "text", Cast("metadata", TextField()))
    with read_snapshot():
        keys = scan.keys_matching(columns, mentions.prefilter)
    seen: Counter[str] = Counter()
    for some in in_batches(keys):
        found = (
            Record.objects.filter(id__in=some)
            .select_related("scope__subject")
            .defer("terms", "vector")
        )
        for record in found.order_by("-key"):
            seen[record.scope_id] += 1
            if record.key or seen[record.scope_id] <= _RECORDS_OF_EACH:
                yield record
        if len(seen) > 4 * MOST_NAMED:
            return
