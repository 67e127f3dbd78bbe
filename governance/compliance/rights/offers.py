"""Further identifiers, from what the subject's own records say. The officer decides on each."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile

from audit.digests import keyed_digest
from governance.compliance.models import ACTIONABLE, SubjectRequest
from governance.compliance.rights import scan
from governance.compliance.rights.identifiers import AN_AGENT, agents_using
from memory import limits
from memory.documents.models import new_stamp
from memory.records import item_keys
from memory.records.models import Record
from memory.text.detectors import personal_data, streets
from memory.text.mentions.distinctiveness import Grade, grade
from memory.text.mentions.fold import folded, tokens_in
from memory.text.mentions.spellings import name_parts
from memory.workspaces.actors import Actor
from memory.workspaces.locking import needs_lock

MOST_OFFERS = 30
#: Keys of facts, and of metadata, whose value tells one person from another.
_TELLING_KEY = re.compile(
    r"(?<![a-z])(?:(?:full|sur|nick|first|last|user|maiden)?name|alias|e?mail|(?:tele|cell)?phone"
    r"|mobile|tel|whatsapp|address|street|iban|passport|ssn)(?![a-z])"
)
_INTRODUCTION = re.compile(
    r"(?i:\b(?:my|his|her|their|customer's|user's) (?:full |maiden )?name is|\bI am|\bI'm|\bcall me"
    r"|\bthis is|\bname:) ((?:[^\W\d_][\w'\u2019.-]*(?<![a-z]{2}\.) ?){1,4})"
)
_NAME_IN_ADDRESS = re.compile(r"([^\W\d_]{2,})[._]([^\W\d_]{2,})\d*@")
_LONGEST_VALUE = 100
_BESIDE_A_NAME = {"and", "dr", "jr", "miss", "mr", "mrs", "ms", "mx", "prof", "sir", "sr", "the"}


def find(request: SubjectRequest) -> list[list[str]]:
    """The id, text and agent of each, the commonest first."""
    counts: Counter[str] = Counter()
    first: dict[str, tuple[str, str]] = {}
    theirs = Record.objects.filter(scope__subject=request.subject_id)
    for page in scan.in_pages(theirs.values_list("id", "scope__agent", "key", "text", "metadata")):
        for _, agent, key, text, metadata in page:
            for value, weight in identifiers_in(key, text, metadata):
                letters = _letters(value)
                counts[letters] += weight
                first.setdefault(letters, (value, agent))
    offered = {letters: first[letters] for letters, _ in counts.most_common(MOST_OFFERS)}
    known = list(request.subject.identifiers.values_list("text", "reporter"))
    own_id = request.subject.external_id, min(agents_using(request.subject)) or AN_AGENT
    for text, reporter in [own_id, *known]:
        if spelled := _NAME_IN_ADDRESS.match(text):
            name = " ".join(spelled.groups()).title()
            offered.setdefault(_letters(name), (name, reporter))
    for name, reporter in [*known, *offered.values()]:
        for part in filter(_may_identify, name_parts(name, shortest=2)):
            offered.setdefault(_letters(part), (part, reporter))
    return [[id_of(request, text), text, reporter] for text, reporter in offered.values()]


def id_of(request: SubjectRequest, text: str) -> str:
    """The same in every search, and after a restore."""
    digest = keyed_digest(request.workspace.digest_key, "offer", request.subject_id, _letters(text))
    return f"idn_{digest[:24]}"


def _letters(value: str) -> str:
    return "".join(token.word for token in tokens_in(folded(value)))


def _may_identify(value: str) -> bool:
    """Many names, such as John and Baker, are ordinary words as well."""
    may_be_a_name = value.isalpha() and value[0].isupper() and len(value) > 1
    return grade(value) is not Grade.ORDINARY or (
        may_be_a_name and value.lower() not in _BESIDE_A_NAME
    )


def identifiers_in(key: str, text: str, metadata: object) -> Iterator[tuple[str, int]]:
    """Each with a weight, which is greater where a key says what it is."""
    content = content_of(key, text)
    # A fact may be a sentence, of which only the number or address is an identifier.
    labelled = [
        (each, MOST_OFFERS)
        for value in labelled_values([content, metadata])
        for each in (_is_a_sentence(value) and list(_in(value))) or [value]
    ]
    written = [(each, 1) for part in scan.texts_in(content, with_keys=False) for each in _in(part)]
    for value, weight in labelled + written:
        value = " ".join(value.split()).strip(".,;")
        if len(value) <= limits.IDENTIFIER_CHARACTERS and _may_identify(value):
            yield value, weight


def content_of(key: str, text: str) -> object:
    return item_keys.value_in(text) if key.startswith(item_keys.PREFIX) else {key: text}


def labelled_values(value: object, key: str = "") -> Iterator[str]:
    match value:
        case dict():
            for name, each in value.items():
                yield from labelled_values(each, name)
        case list():
            for each in value:
                yield from labelled_values(each, key)
        case str() | int() if _TELLING_KEY.search(folded(re.sub("(?<=[a-z])(?=[A-Z])", "_", key))):
            if len(text := str(value)) <= _LONGEST_VALUE:
                yield text


@needs_lock
def forget_all(actor: Actor) -> None:
    """Words have been taken out of records, and an offer may still quote them."""
    quoting = actor.workspace.subject_requests.exclude(offers=[])
    quoting.filter(status__in=ACTIONABLE).update(offers=[], searched_at=None, turn=new_stamp())


def _in(text: str) -> Iterator[str]:
    for start, end, _ in (*personal_data.find(text), *streets.find(text)):
        yield text[start:end]
    for match in _INTRODUCTION.finditer(text):
        if words := list(takewhile(lambda word: word[0].isupper(), match[1].split())):
            yield " ".join(words)


def _is_a_sentence(value: str) -> bool:
    return sum(word.isalpha() and word.islower() for word in value.split()) > 1
