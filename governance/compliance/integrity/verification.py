"""The whole check of one workspace: its log, then its documents against that log."""

from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from typing import Any

from django.db.models import Q
from django.utils import timezone

from audit import archive
from audit.models import Event
from audit.snapshot import read_snapshot
from audit.verify_log import LogCheck
from governance.compliance.integrity import documents, reports
from governance.compliance.integrity.histories import Histories, Step
from governance.compliance.integrity.reports import Fault, Report
from memory.documents.models import Document
from memory.workspaces.events import WORKSPACE_CREATED, WORKSPACE_DELETED
from memory.workspaces.models import Workspace

_LIFE = (WORKSPACE_CREATED.name, WORKSPACE_DELETED.name)


def verify(workspace_id: str) -> Report:
    """Check everything, and keep the report for the banner."""
    began = timezone.now()
    with archive.standing_still(workspace_id), closing(Histories()) as histories:
        check = _Check(workspace_id, histories)
        faults = list(islice(check.faults(), reports.MOST_FAULTS))
        report = Report(began, check.size, check.documents, faults)
        reports.save(workspace_id, report)
    return report


class _Check:
    """Each document is read in a short snapshot of its own, with the events since the walk.

    One long snapshot would hold up the purge that follows an erasure.
    """

    def __init__(self, workspace_id: str, histories: Histories) -> None:
        self._workspace_id, self._histories = workspace_id, histories
        self._stored = Document.objects.filter(workspace=workspace_id)
        self.size = self.documents = 0

    def faults(self) -> Iterator[Fault]:
        log = LogCheck(self._workspace_id, self._remember)
        yield from map(Fault, log.faults())
        if log.checkpoint is None:
            return
        self.size = log.checkpoint.size
        yield from map(Fault, self._workspace_faults())
        self._histories.note_documents(self._stored.values_list("id", flat=True).iterator())
        for document_id in self._histories.documents():
            yield from (Fault(text, document_id) for text in self._document_faults(document_id))

    def _remember(self, event: dict[str, Any]) -> None:
        if event["name"] in documents.REPLAYED:
            self._histories.note_documents([event["target"]])
        elif event["name"] not in _LIFE:
            return
        self._histories.add(event["target"], Step(event["name"], event["data"]))

    def _steps(self, target: str) -> list[Step]:
        since = Event.objects.filter(
            Q(leaf=None) | Q(leaf__gte=self.size),
            target=target,
            name__in=[*documents.REPLAYED, *_LIFE],
        )
        # One lock orders these writes, so their ids are in order. The workspace is left out of the
        # query because the index on it would be the slower one.
        rows = since.order_by("id").values_list("workspace", "name", "data")
        late = [Step(name, data) for owner, name, data in rows if owner == self._workspace_id]
        return self._histories.of(target) + late

    def _life(self) -> set[str]:
        return {step.name for step in self._steps(self._workspace_id)}

    def _workspace_faults(self) -> list[str]:
        with read_snapshot():
            should_exist = self._life() == {WORKSPACE_CREATED.name}
            exists = Workspace.objects.filter(id=self._workspace_id).exists()
        if exists == should_exist:
            return []
        if exists:
            return ["The workspace is in the database, but by the log it should not be."]
        return ["The workspace has been deleted, but no event says so."]

    def _document_faults(self, document_id: str) -> list[str]:
        with read_snapshot():
            try:
                document = self._stored.filter(id=document_id).first()
                if document is None and WORKSPACE_DELETED.name in self._life():
                    return []
                self.documents += document is not None
                found = documents.faults(document, self._steps(document_id))
                return list(islice(found, reports.MOST_FAULTS))
            except (LookupError, ValueError, TypeError):
                return ["It, or one of its events, holds a value that cannot be read."]
