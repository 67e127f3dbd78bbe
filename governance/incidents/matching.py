"""The records that an incident's terms name. Everything else is reached from these."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from django.db.models import Q, QuerySet

from governance.incidents import sources
from governance.incidents.models import Incident
from memory.documents.snapshots import in_batches
from memory.records import filters, origins
from memory.records.models import Record, Scope


def matches(incident: Incident, written_since: datetime | None = None) -> Iterator[str]:
    if not incident.has_its_terms:
        return
    terms = {
        "scope__agent": incident.agent,
        "created_at__gte": max(filter(None, [incident.since, written_since]), default=None),
        "created_at__lte": incident.until,
    }
    wanted = Q(**{lookup: value for lookup, value in terms.items() if value})
    if incident.subject:
        wanted &= Q(scope__in=list(Scope.objects.filter(subject=incident.subject)))
    if incident.origin:
        wanted &= origins.starting_with(incident.origin)
    for some in _candidates(incident):
        found = some.filter(wanted)
        if incident.text:
            yield from filters.ids_containing(found, incident.text)
        else:
            yield from found.values_list("id", flat=True)


def _candidates(incident: Incident) -> Iterable[QuerySet[Record]]:
    """The workspace is named only where nothing else ties to it, or SQLite would go by it."""
    found = Record.objects.all()
    if incident.run:
        found = found.exclude(run="").filter(run=incident.run)
    named = [set(incident.records)] if incident.records else []
    if incident.entry:
        named.append(sources.behind_entry(incident.entry))
    if named:
        return (found.filter(id__in=ids) for ids in in_batches(sorted(set.intersection(*named))))
    is_tied = (incident.run or incident.subject) and not incident.origin
    return [found if is_tied else found.filter(workspace=incident.workspace_id)]
