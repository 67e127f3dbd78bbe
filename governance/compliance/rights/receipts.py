"""After the purge: a scan for residue, and a signed statement of what was and was not done."""

import hashlib
import io
import json
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.db import connection
from django.template.loader import render_to_string
from django.utils import timezone

from audit import signing_key
from audit.digests import new_key
from governance.compliance.models import RequestStatus, SubjectRequest
from governance.compliance.rights import progress, scan, search, traces
from memory.text.detectors.mentions import Mentions
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked

_ALWAYS_KEPT = [
    "The audit log, which holds opaque ids and keyed digests, and no words.",
    "A ledger entry with keyed digests of the identifiers, so that a restore erases again.",
    "This request's dates and status, under an id that is linked to no name.",
]
_OUT_OF_REACH = [
    "What agents, models and other programs were given earlier, and have kept.",
    "Exports and documents that were downloaded.",
    "Backups, until they are deleted. Restoring one with Mnemogate erases again.",
    "Text that is about the subject but uses none of their identifiers and derives from none of "
    "their records.",
    "Freed blocks and snapshots on the disk.",
]
_ON_POSTGRESQL = "PostgreSQL's write-ahead log, archives and replicas, until they are recycled."


def complete(actor: Actor, request: SubjectRequest) -> None:
    progress.begin(request, "Scanning for residue")
    receipt = _receipt(request, _residue(request))
    with locked(actor.workspace):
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


def _residue(request: SubjectRequest) -> list[str]:
    """The rows that are still theirs or mention them, other than those kept on purpose."""
    spellings = traces.spellings(request.workspace, request.traces)
    mentions = Mentions({spelling: spelling for spelling in spellings})
    kept = set(request.result["kept"])
    return [
        row.key
        for row in scan.rows(request.workspace_id)
        if search.group_of(request, row) not in kept
        and (search.is_theirs(request, row) or (spellings and row.matches(mentions)))
    ]


def _receipt(request: SubjectRequest, residue: list[str]) -> dict[str, Any]:
    counts = request.result["counts"]
    why_kept = {
        "excluded": "The officer left them out.",
        "held": "They belong to another subject, who is under a legal hold.",
        "for review": "They were drawn from the subject's records, but do not mention them. "
        "Reviewers have been asked to look at each.",
        "history": "They were drawn from the subject's records, but do not mention them. They are "
        "the history of proposals and documents, and no agent is served them.",
    }
    return {
        "request": request.id,
        "workspace": request.workspace_id,
        "received_on": request.received_on.isoformat(),
        "erased_at": request.result["erased_at"],
        "purged_at": timezone.now().isoformat(),
        "deleted": counts.get("deleted", {}),
        "redacted": counts.get("redacted", {}),
        "kept": [
            {"counts": counts[name], "why": why} for name, why in why_kept.items() if name in counts
        ],
        "identifiers_excluded": request.result["identifiers_excluded"],
        "always_kept": _ALWAYS_KEPT,
        "residue": residue,
        "disclosures": request.result.get("disclosures", []),
        "out_of_reach": _OUT_OF_REACH
        + ([_ON_POSTGRESQL] if connection.vendor == "postgresql" else []),
    }
