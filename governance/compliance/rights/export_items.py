"""What an export says: all that is the subject's, and as little as it can of anyone else."""

from collections.abc import Callable, Iterator
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from governance.compliance import disclosures
from governance.compliance.models import Item, SubjectRequest, Why
from governance.compliance.rights import item_groups, progress, scan, search
from governance.compliance.rights.item_details import Described, described
from governance.compliance.rights.redact import Cutter
from governance.proposals.models import StoredChange
from memory.documents.models import EntryRevision
from memory.runs.models import Run
from memory.text.detectors.mentions import Mentions
from memory.text.spans import Span
from memory.workspaces.models import Identifier

OTHER_PERSON = "[another person]"
_WITHHELD = "A binary file, left out because it may hold other people's data."

#: Takes a file's name and its bytes.
Attach = Callable[[str, bytes], None]


def about(request: SubjectRequest) -> dict[str, Any]:
    policy = request.workspace.policy
    return {
        "request": request.id,
        "type": request.type,
        "made_at": timezone.now(),
        "subject": request.subject.external_id,
        "identifiers": [*search.chosen_identifiers(request).values()],
        "controller": policy.controller,
        "purposes": policy.processing_purposes,
        "other_recipients": policy.other_recipients,
        "disclosures": disclosures.concerning(request),
        "retention_days": policy.retention_days(),
    }


def items(request: SubjectRequest, attach: Attach) -> Iterator[dict[str, Any]]:
    own = search.mentions_of(request.subject)
    masker = Cutter(_finder_of_others(request, own), OTHER_PERSON)
    wanted = request.items.filter(included=True).exclude(group=item_groups.REPLIES)
    for batch in progress.working_through(request, "Writing", wanted):
        for each in described(_without_copies(batch)):
            values = each.values
            if each.item.model == Run._meta.label and each.item.why == Why.MENTION:
                values = _where_mentioned(values, own)
            yield {
                "id": each.item.key,
                "type": each.noun,
                "why": each.item.why,
                "provided_by_subject": each.item.why == Why.TAGGED
                and each.context.get("source") == "user",
                **({"part_of": each.item.group} if each.item.group != each.item.key else {}),
                **each.context,
                **{name: _masked(each, value, masker, attach) for name, value in values.items()},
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


def _where_mentioned(values: dict[str, Any], own: Mentions) -> dict[str, Any]:
    """Of somebody else's conversation, only the messages and notes that name the subject."""

    def names_them(*parts: object) -> bool:
        return any(map(own.find, scan.texts_in(list(parts), with_keys=True)))

    def narrowed(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: each for key, each in value.items() if names_them(key, each)}
        return list(filter(names_them, value)) if isinstance(value, list) else value

    return {name: narrowed(value) for name, value in values.items() if names_them(value)}


def _masked(each: Described, value: Any, masker: Cutter, attach: Attach) -> Any:
    if not isinstance(value, bytes):
        return masker.value(value, with_keys=True)
    # Bytes cannot be masked, so only the subject's own, naming nobody else, are copied.
    (text,) = scan.texts_in(value, with_keys=False)
    if each.item.why != Why.TAGGED or masker.find(text):
        return _WITHHELD
    attach(name := f"files/{each.item.key}.bin", value)
    return name


def _finder_of_others(request: SubjectRequest, own: Mentions) -> Callable[[str], list[Span]]:
    """Mentions of other subjects, except where the same words are this subject's own."""
    others = request.workspace.subjects.filter(erased_at=None).exclude(id=request.subject_id)
    known = Identifier.objects.filter(subject__in=others).values_list("id", "text")
    theirs = Mentions(dict(others.values_list("id", "external_id")) | dict(known))

    def others_in(text: str) -> list[Span]:
        spans = theirs.find(text)
        mine = own.find(text) if spans else []
        return [s for s in spans if not any(m.start <= s.start and s.end <= m.end for m in mine)]

    return others_in
