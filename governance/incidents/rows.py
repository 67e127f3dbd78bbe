"""Items beside what they name, as that stands today."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from governance.incidents.models import Item, Type
from governance.proposals.models import Proposal
from governance.proposals.selectors import proposals
from memory.documents.models import Entry
from memory.documents.snapshots import snapshot
from memory.records.models import Record
from memory.records.selectors import records
from memory.runs.models import Checkpoint, Run
from memory.runs.selectors import runs
from memory.workspaces.actors import Actor

EXCERPT_CHARACTERS = 300


@dataclass(frozen=True)
class Row:
    item: Item
    #: None once it has been erased, or has aged out.
    thing: Record | Run | Checkpoint | Proposal | Entry | None

    @property
    def excerpt(self) -> str:
        match thing := self.thing:
            case Record() | Run() | Checkpoint() | Entry() if thing.restricted:
                text = "(restricted at a person's request)"
            case Record():
                text = f"{thing.key}: {thing.text}" if thing.key else thing.text
            case Run():
                text = thing.query
            case Checkpoint():
                text = thing.label
            case Proposal():
                text = thing.current.rationale
            case Entry():
                live = (
                    e.path or e.body for e in snapshot(thing.document).entries if e.id == thing.id
                )
                text = next(live, "")
            case _:
                text = ""
        return text.strip()[:EXCERPT_CHARACTERS]


def rows_for(actor: Actor, items: Iterable[Item]) -> list[Row]:
    items = list(items)
    rows: dict[Type, QuerySet[Any]] = {
        Type.RECORD: records(actor),
        Type.RUN: runs(actor).defer("scratchpad", "window", "summary"),
        Type.CHECKPOINT: Checkpoint.objects.defer("data"),
        Type.PROPOSAL: proposals(actor),
        Type.ENTRY: Entry.objects.select_related("document"),
    }
    things: dict[str, Any] = {}
    for kind, found in rows.items():
        things |= found.in_bulk([each.key for each in items if each.type == kind])
    return [Row(each, things.get(each.key)) for each in items]
