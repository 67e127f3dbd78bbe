"""Going forward: from what matches to all that it reached, at any depth."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

from governance import lineage
from governance.incidents.models import Type, Why
from governance.lineage import Pairs
from governance.proposals.models import Proposal, Status
from memory import limits
from memory.documents.snapshots import in_batches, snapshot
from memory.errors import TooLarge
from memory.formats.entries import Op
from memory.records.models import Record


class Link(NamedTuple):
    key: str
    why: str
    via: str = ""


Step = Callable[[Collection[str]], Iterable[Link]]


def is_included(link: Link, choices: Mapping[str, bool]) -> bool:
    return choices.get(link.key, link.why != Why.SAME_RUN)


def reach(
    workspace_id: str,
    known: Iterable[Link],
    choices: Mapping[str, bool],
    *,
    with_writers: bool = False,
    is_bounded: bool = False,
) -> dict[str, Link]:
    """Each item with its strongest reason. Nothing is reached through one that is left out.

    The ``known`` links with no ``via`` are where it starts. The others were found earlier, and
    still count once an erasure has deleted the rows that they were found by.
    """
    earlier: dict[str, list[Link]] = defaultdict(list)
    for link in known:
        earlier[link.via].append(link)

    def remembered(keys: Collection[str]) -> Iterator[Link]:
        return (link for key in keys for link in earlier.get(key, ()))

    def writers(keys: Collection[str]) -> Pairs:
        # A run that has only now read the source may be long under way, so it is not swept in.
        return _runs_that_wrote([key for key in keys if found[key].why != Why.LATER])

    found: dict[str, Link] = {}
    # The strongest first: a later step is taken only when the earlier ones lead no further.
    steps: list[tuple[Collection[Type], Step]] = [
        ([Type.RECORD], _step(lineage.derived_from, Why.DERIVED)),
        ([Type.RECORD], _step(lineage.runs_served, Why.SERVED)),
        ([Type.RECORD] if with_writers else [], _step(writers, Why.WROTE)),
        ([Type.RUN], _step(lineage.records_written, Why.SUSPECT)),
        ([Type.RUN], _step(lineage.checkpoints_saved, Why.SAVED)),
        ([Type.CHECKPOINT], _step(lineage.runs_resumed, Why.RESUMED)),
        ([Type.RECORD], _step(_written_beside, Why.SAME_RUN)),
        ([Type.RECORD], _step(partial(lineage.proposals_citing, workspace_id), Why.CITES)),
        ([Type.PROPOSAL], _entries),
        (list(Type), remembered),
    ]
    waiting: list[list[str]] = [[] for _ in steps]
    next_for = {t: [w for w, (of, _) in zip(waiting, steps, strict=True) if t in of] for t in Type}

    def add(links: Iterable[Link]) -> None:
        for link in links:
            before = found.get(link.key)
            if before and (is_included(before, choices) or not is_included(link, choices)):
                continue
            found[link.key] = link
            for keys in next_for[Type.of(link.key)] if is_included(link, choices) else ():
                keys.append(link.key)
            if is_bounded and len(found) > limits.INCIDENT_ITEMS:
                raise too_large()

    add(earlier[""])
    while (at := next((at for at, keys in enumerate(waiting) if keys), None)) is not None:
        keys = waiting[at].copy()
        waiting[at].clear()
        add(steps[at][1](keys))
    return found


def too_large() -> TooLarge:
    return TooLarge(
        f"This reaches more than {limits.INCIDENT_ITEMS:,} items, the most for one incident. "
        "Open several, each for one agent or a shorter period."
    )


def _step(take: Callable[[Collection[str]], Pairs], why: Why) -> Step:
    # Sorted, so that the same item leads to it each time.
    return lambda keys: (Link(end, why, start) for start, end in sorted(take(keys)))


def _runs_that_wrote(record_ids: Collection[str]) -> Pairs:
    return lineage.pairs(Record.objects.exclude(run=""), "id", "run", record_ids)


def _written_beside(record_ids: Collection[str]) -> Pairs:
    """The run that wrote a record had its words before it, though it was not served them."""
    first_in = {run: record for record, run in sorted(_runs_that_wrote(record_ids), reverse=True)}
    return ((first_in[run], record) for run, record in lineage.records_written(first_in))


def _entries(proposal_ids: Collection[str]) -> Iterator[Link]:
    """Those that the applied ones worded and that are live, or whose earlier words are gone."""
    applied = Proposal.objects.filter(status=Status.APPLIED, document__retired_at=None)
    applied = applied.select_related("document", "current")
    found = [p for ids in in_batches(list(proposal_ids)) for p in applied.filter(id__in=ids)]
    for proposal in sorted(found, key=lambda each: each.status_since):
        live = {entry.id for entry in snapshot(proposal.document).entries}
        changes = proposal.current.changes.filter(op__in=[Op.ADD, Op.REPLACE, Op.REMOVE])
        for entry, op in changes.values_list("entry", "op"):
            if entry in live and op != Op.REMOVE:
                yield Link(entry, Why.PROPOSED, proposal.id)
            elif entry not in live and op != Op.ADD:
                yield Link(entry, Why.LOST, proposal.id)
