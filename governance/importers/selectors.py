from collections.abc import Collection

from django.db.models import Count, Exists, OuterRef, QuerySet

from governance.importers.models import Import, WaitingRecord
from governance.proposals.models import Status
from governance.proposals.selectors import proposals
from memory.errors import NotFound
from memory.workspaces.actors import Actor

#: Nobody said yes or no to these, so what they held may be imported again.
_LAPSED = (Status.WITHDRAWN, Status.EXPIRED, Status.CONFLICTED)


def uploads(actor: Actor) -> QuerySet[Import]:
    actor.require_reviewer("see imports")
    found = actor.workspace.imports.select_related("agent").annotate(left=Count("waiting"))
    return found if actor.sees_everything else found.none()


def unfinished(actor: Actor) -> QuerySet[Import]:
    return uploads(actor).filter(Exists(WaitingRecord.objects.filter(upload=OuterRef("id"))))


def upload(actor: Actor, import_id: str) -> Import:
    if found := uploads(actor).filter(id=import_id).first():
        return found
    raise NotFound("There is no such import.")


def written(actor: Actor, digests: Collection[str]) -> set[str]:
    found = actor.workspace.import_receipts.filter(digest__in=digests)
    return set(found.values_list("digest", flat=True))


def taken_in(actor: Actor, digests: Collection[str]) -> set[str]:
    """Those that are written, or waiting to be."""
    waiting = WaitingRecord.objects.filter(digest__in=digests, upload__workspace=actor.workspace)
    return written(actor, digests) | set(waiting.values_list("digest", flat=True))


def earlier_proposal(actor: Actor, digest: str) -> str:
    receipt = actor.workspace.import_receipts.filter(digest=digest).first()
    if not receipt or proposals(actor).filter(id=receipt.proposal, status__in=_LAPSED).exists():
        return ""
    return receipt.proposal
