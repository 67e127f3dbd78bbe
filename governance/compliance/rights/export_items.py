"""What an export says: all that is the subject's, and as little as it can of anyone else."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from governance.compliance import disclosures
from governance.compliance.models import Item, SubjectRequest, Why
from governance.compliance.rights import item_groups, progress, scan, traces
from governance.compliance.rights.identifiers import Identifiers
from governance.compliance.rights.item_details import Described, described
from governance.compliance.rights.other_people import OtherPeople
from governance.compliance.rights.redact import Cutter
from governance.proposals.models import StoredChange
from memory.documents.models import EntryRevision
from memory.records.models import Record
from memory.text import sentences
from memory.text.spans import Span

OTHER_PERSON = "[another person]"
_WITHHELD = "A binary file, left out because it may hold other people's data."
_IN_LABELS = "You are named only in the labels of a record that is someone else's."
#: All that is said of someone else's item, besides its sentences.
_OF_OTHERS = ("kind", "created_at")
_ENTRIES = (EntryRevision._meta.label, StoredChange._meta.label)

#: Takes a file's name and its bytes.
Attach = Callable[[str, bytes], None]


def about(request: SubjectRequest) -> dict[str, Any]:
    policy, subject = request.workspace.policy, request.subject
    embedder = urlsplit(settings.EMBEDDER).hostname
    return {
        "request": request.id,
        "reference": request.case,
        "type": request.type,
        "made_at": timezone.now(),
        "subject": subject.known_as,
        "erased_on": erased_on(request),
        "identifiers": [each.text for each in Identifiers(request).counting],
        "embedder": embedder,
        "controller": policy.controller,
        "purposes": policy.processing_purposes,
        "other_recipients": policy.other_recipients,
        "disclosures": disclosures.concerning(request),
        "retention_days": policy.retention_days(),
    }


def erased_on(request: SubjectRequest) -> date | None:
    subject = request.subject
    return (
        subject.erased_at.date()
        if subject.erased_at
        else traces.erased_on(request.workspace, subject.external_id)
    )


def items(request: SubjectRequest, attach: Attach) -> Iterator[dict[str, Any]]:
    extractor = Extractor(request)
    wanted = request.items.filter(included=True).exclude(group=item_groups.REPLIES)
    for batch in progress.working_through(request, "Writing", wanted):
        for each in described(_without_copies(batch)):
            if (values := extractor.values_of(each, attach)) is not None:
                is_theirs = each.item.why == Why.TAGGED
                context = {k: v for k, v in each.context.items() if is_theirs or k in _OF_OTHERS}
                yield {
                    "id": each.item.key,
                    "type": each.noun,
                    "why": each.item.why,
                    "provided_by_subject": is_theirs and each.context.get("source") == "user",
                    **({"part_of": each.item.group} if each.item.group != each.item.key else {}),
                    **context,
                    **values,
                    "received_by": each.recipients,
                }


def _without_copies(batch: list[Item]) -> list[Item]:
    """Proposed text that was approved is exported once, as the entry that it became."""
    if batch[0].model != StoredChange._meta.label:
        return batch
    applied: QuerySet[StoredChange, int] = StoredChange.objects.filter(
        pk__in=[item.row for item in batch], entry_revision__in=EntryRevision.objects.values("id")
    ).values_list("pk", flat=True)
    copies = set(map(str, applied))
    return [item for item in batch if item.row not in copies]


class Extractor:
    """What of each item is sent. The preview asks it too, so the officer sees just that."""

    def __init__(self, request: SubjectRequest) -> None:
        self.identifiers = Identifiers(request)
        self.others = OtherPeople(request, self.identifiers)

    def values_of(self, each: Described, attach: Attach) -> dict[str, Any] | None:
        """None if nothing of it is."""
        item = each.item
        readable = [value for value in each.values.values() if not isinstance(value, bytes)]
        texts = scan.texts_in(readable, with_keys=False)
        masker = Cutter(self.others.finder(texts, item.owner), OTHER_PERSON)
        if item.why == Why.TAGGED:
            return {
                name: _masked(each, value, masker, attach) for name, value in each.values.items()
            }
        if item.why == Why.DERIVED and not item.owner and item.model in _ENTRIES:
            return {"body": masker.text(each.values["body"])} if "body" in each.values else None
        find, found = self.identifiers.finder(item.group, item.owner), {}
        for name, value in each.values.items():
            is_a_label = item.model == Record._meta.label and name != "text"
            if not (is_a_label or isinstance(value, bytes)) and (kept := _narrowed(value, find)):
                found[name] = masker.value(kept, with_keys=True)
        if found or item.why == Why.DERIVED:
            return found or None
        return {
            "text": _WITHHELD
            if any(isinstance(v, bytes) for v in each.values.values())
            else _IN_LABELS
        }


def _narrowed(value: Any, find: Callable[[str], list[Span]]) -> Any:
    """Of someone else's text or conversation, only the sentences that name the subject."""
    match value:
        case dict():
            return {key: kept for key, each in value.items() if (kept := _narrowed(each, find))}
        case list():
            return [kept for each in value if (kept := _narrowed(each, find))]
        case str() if value.lstrip().startswith(("{", "[")) and (inner := _parsed(value)):
            return " … ".join(scan.texts_in(_narrowed(inner, find), with_keys=False))
        case str() | int():
            return " … ".join(sentences.around(str(value), find(str(value))))
    return None


def _parsed(text: str) -> Any:
    """JSON has no sentences, so each of its strings stands alone."""
    with suppress(ValueError, RecursionError):
        return json.loads(text)
    return None


def _masked(each: Described, value: Any, masker: Cutter, attach: Attach) -> Any:
    if not isinstance(value, bytes):
        return masker.value(value, with_keys=True)
    # Bytes cannot be masked, so they are copied only if they name nobody else.
    (text,) = scan.texts_in(value, with_keys=False)
    if masker.find(text):
        return _WITHHELD
    attach(name := f"files/{each.item.key}.bin", value)
    return name
