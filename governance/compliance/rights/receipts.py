"""A signed statement of what an erasure searched for, and of what it did and did not do."""

import hashlib
import io
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import islice
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.db import connection
from django.db.models import Q
from django.template.loader import render_to_string
from django.utils import timezone

from audit import signing_key
from audit.digests import new_key
from audit.registry import DECLARATIONS
from governance.compliance import disclosures
from governance.compliance.models import Hold, Item, RequestStatus, SubjectRequest, Undecided, Why
from governance.compliance.rights import item_groups, progress, scan, search, selectors, traces
from governance.compliance.rights.identifiers import Identifiers, Known, Use
from memory.records.models import Record
from memory.runs.models import Run
from memory.text.mentions.distinctiveness import Grade
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked

_ALWAYS_KEPT = [
    "The audit log, which holds ids and coded fingerprints, and no words.",
    "Coded fingerprints of their names and numbers, so that restoring a backup erases again.",
    "The case reference, dates and status of their requests and holds, linked to no name. The "
    "officers' notes and reasons on those are erased.",
]
_OUT_OF_REACH = [
    "What agents, models and other programs were given earlier, and have kept.",
    "Exports and documents that were downloaded.",
    "Backups, until they are deleted. Restoring one with Mnemogate erases again.",
    "Text that is about the person but uses none of the identifiers that were searched for, and "
    "derives from none of their records.",
    "Words inside images, PDFs, and compressed or encoded bytes.",
    "Some words in agents' saved states for other people. Those were not searched for ordinary "
    "words, or for a first name or surname that the officer did not accept.",
    "Freed blocks and snapshots on the disk.",
]
_ON_POSTGRESQL = "PostgreSQL's write-ahead log, archives and replicas, until they are recycled."


_WHY_KEPT = {
    "excluded": "The officer left them out.",
    "undecided": "They were left whole, for a decision that nobody made.",
    "unaccepted": "They match only identifiers that the officer declined or did not accept.",
    "held": "They belong to another person, who is under a legal hold.",
    "for review": "They were drawn from the person's records, but do not mention them. "
    "Reviewers have been asked to look at each.",
    "history": "They were drawn from the person's records, but do not mention them. They are "
    "the history of proposals and documents, and no agent is served them.",
}
_MOST_NAMED = 10


def scope_of(identifiers: Identifiers) -> dict[str, Any]:
    """What was searched for, without its text, and what was left for a decision."""
    request, excluded = identifiers.request, set(identifiers.request.excluded)
    matches = selectors.matches_by_identifier(request.items.all())
    elsewhere = selectors.matches_by_identifier(request.items.exclude(why=Why.TAGGED))
    undecided = request.items.exclude(undecided="").exclude(outcome="deleted").order_by("id")
    left = {
        group: {
            "id": group,
            "type": item_groups.group_noun(group, model),
            "why": Undecided(why).label,
        }
        for group, model, why in undecided.values_list("group", "model", "undecided")
        if group not in excluded
    }
    chosen = {key for seen in request.accepted.values() for key in seen}
    return {
        "searched_for": [
            _searched(each, matches[key], is_elsewhere=key in elsewhere, is_chosen=key in chosen)
            for key, each in identifiers.known.items()
            if matches[key] or each.use is not Use.OFFERED
        ],
        "left_for_decision": list(left.values()),
    }


def _searched(known: Known, matches: int, *, is_elsewhere: bool, is_chosen: bool) -> dict[str, Any]:
    """``is_chosen`` if it was seen in an item that the officer took with all its matches."""
    if known.use is Use.DECLINED:
        used = "declined"
    elif known.use is Use.COUNTS and known.grade is not Grade.ORDINARY:
        used = "everywhere"
    elif known.use is Use.COUNTS or (is_chosen and is_elsewhere):
        used = "their own data, and chosen items"
    else:
        used = "left for a decision" if is_elsewhere else "found only in their own data"
    if known.was_offered:
        source = "their own data"
    else:
        source = "the request" if not known.reporter else "an agent" if known.agents else "a person"
    searched = {"kind": known.kind, "from": source, "used": used, "matches": matches}
    return searched | ({"only_with_a_capital": True} if known.needs_a_capital else {})


def tally(identifiers: Identifiers, searched_at: datetime) -> dict[str, Any]:
    """What the receipt needs of the items and identifiers, which are about to go."""
    request = identifiers.request
    earlier = request.result if request.subject.erased_at and "counts" in request.result else {}
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for outcome in ("deleted", "redacted") if earlier else ():
        counts[outcome].update(earlier["counts"].get(outcome, {}))
    excluded = set(request.excluded)
    for page in scan.in_pages(
        request.items.values_list("id", "model", "group", "outcome", "undecided")
    ):
        for _, model, group, outcome, undecided in page:
            why = "excluded" if group in excluded else "undecided" if undecided else "unaccepted"
            counts[outcome or why][item_groups.row_noun(model)] += 1
    kept = request.items.filter(Q(outcome="held") | Q(included=False))
    held = request.items.filter(outcome="held")
    holds = Hold.objects.filter(subject__in=held.values("owner"), lifted_at=None)
    stored = request.items.exclude(model__startswith="workspaces.")
    return {
        **scope_of(identifiers),
        "holds": list(holds.order_by("id").values_list("id", flat=True)),
        "held": [
            {"id": group, "type": item_groups.group_noun(group, model)}
            for group, model in dict(held.order_by("id").values_list("group", "model")).items()
        ],
        "identifiers_excluded": len(excluded.intersection(identifiers.known)),
        "disclosures": disclosures.concerning(request),
        "matched_nobody": not (earlier or stored.exists()),
        "had_data_under_id": bool(earlier) or stored.filter(why=Why.TAGGED).exists(),
        **earlier,
        "counts": counts,
        "kept": list(kept.values_list("group", flat=True).distinct()),
        "searched_at": searched_at.isoformat(),
        "erased_at": timezone.now().isoformat(),
    }


def about_residue(items: Iterable[Item]) -> str:
    left = {each.group: item_groups.group_noun(each.group, each.model) for each in items}
    named = ", ".join(f"{noun} {key}" for key, noun in islice(left.items(), _MOST_NAMED))
    more = f" and {len(left) - _MOST_NAMED} more" if len(left) > _MOST_NAMED else ""
    return (
        f"The rest is erased, but this could not be: {named}{more}. Have it changed, or leave it "
        "out, and run the request again."
    )


def complete(actor: Actor, request: SubjectRequest) -> None:
    """After the purge, which may have been a day in coming."""
    progress.begin(request, "Looking at what has been written since")
    kept = set(request.result["kept"])
    theirs = [
        Item(group=group, model=row.declaration.model._meta.label)
        for row in scan.tagged(request.subject_id)
        if search.is_theirs(request, row) and (group := search.group_of(request, row)) not in kept
    ]
    receipt = _receipt(request, [each for each in _written_since(request) if each not in kept])
    with locked(actor.workspace):
        if theirs:
            progress.note(request)
            progress.move(actor, request, RequestStatus.FAILED, about_residue(theirs))
        else:
            progress.note(request, result=receipt, traces=[], salt=new_key())
            progress.move(actor, request, RequestStatus.COMPLETED)


def as_zip(request: SubjectRequest) -> bytes:
    receipt = json.dumps(request.result, indent=2, sort_keys=True).encode() + b"\n"
    statement = (
        f"Mnemogate erasure receipt\n{request.id}\nsha256 {hashlib.sha256(receipt).hexdigest()}\n"
    )
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        archive.writestr("receipt.json", receipt)
        archive.writestr(
            "receipt.html",
            render_to_string("compliance/receipt_file.html", {"receipt": request.result}),
        )
        archive.writestr("receipt.note", signing_key.sign_note(request.workspace_id, statement))
        archive.writestr("verifier-key.txt", signing_key.verifier_key(request.workspace_id) + "\n")
    return buffer.getvalue()


def _written_since(request: SubjectRequest) -> Iterator[str]:
    """The records and runs in which agents have mentioned them anew."""
    traced = traces.Traced(request.workspace, request.traces)
    since = datetime.fromisoformat(request.result.get("searched_at") or request.result["erased_at"])
    for declaration in (DECLARATIONS[Record], DECLARATIONS[Run]) if traced else ():
        for row in scan.rows_of(
            declaration, scan.written_since(declaration, request.workspace_id, since)
        ):
            if any(map(traced.spellings_in, filter(None, row.texts()))):
                yield row.key


def _receipt(request: SubjectRequest, written_since: list[str]) -> dict[str, Any]:
    """An erasure that release 0.1.0 began has no account of its search."""
    result, counts = request.result, request.result["counts"]
    return {
        "request": request.id,
        "reference": request.case,
        "workspace": request.workspace_id,
        "received_on": request.received_on.isoformat(),
        "erased_at": result["erased_at"],
        "purged_at": timezone.now().isoformat(),
        "after_restore": result.get("after_restore", False),
        "matched_nobody": result.get("matched_nobody", False),
        "had_data_under_id": result.get("had_data_under_id", True),
        "searched_for": result.get("searched_for", []),
        "deleted": counts.get("deleted", {}),
        "redacted": counts.get("redacted", {}),
        "kept": [
            {"counts": counts[name], "why": why}
            for name, why in _WHY_KEPT.items()
            if name in counts
        ],
        "left_for_decision": result.get("left_for_decision", []),
        "holds": result.get("holds", []),
        "held": result.get("held", []),
        "identifiers_excluded": result["identifiers_excluded"],
        "always_kept": _ALWAYS_KEPT,
        # With any of its own, it is not completed.
        "residue": [],
        "written_since": written_since,
        "disclosures": result.get("disclosures", []),
        "out_of_reach": _OUT_OF_REACH
        + ([_ON_POSTGRESQL] if connection.vendor == "postgresql" else []),
    }
