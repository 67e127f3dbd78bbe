from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

from django.http import HttpResponse, QueryDict
from django.shortcuts import render

from governance.proposals import groups, selectors
from governance.proposals.actions import bulk
from governance.proposals.actions.decide import why_not_decider
from governance.proposals.gate.requirements import GateStatus
from governance.proposals.models import BatchStatus, Proposal, Status
from governance.proposals.pages.queue import filtered
from governance.proposals.pages.review_context import Reading, ReviewScreen
from governance.proposals.selectors import queue
from governance.proposals.selectors.examined import Examiner
from memory.errors import Invalid, Refusal
from memory.web.pagination import whole_number
from memory.workspaces import selectors as people
from memory.workspaces.actors import Actor
from memory.workspaces.pages.base import PageRequest, done, page
from memory.workspaces.pages.private_search import SearchRequest, private_search

REJECTED_AT_ONCE = 200
#: How far down the queue clean proposals are looked for.
_LOOKED_AT = 4 * bulk.MOST_PROPOSALS


@page("GET", "POST")
@private_search()
def approve(request: SearchRequest) -> HttpResponse:
    actor = request.actor
    actor.require_reviewer("approve")
    if request.method == "POST":
        with _saying_which(request) as chosen:
            approved = bulk.approve_all(actor, chosen)
        return done(request, approved.get_absolute_url() + _search(request))
    waiting = filtered(request, queue.waiting_for(actor)).filter(status=Status.PENDING)
    ids = list(waiting.values_list("id", flat=True)[:_LOOKED_AT])
    clean = _clean(actor, list(selectors.reviewed(actor).filter(id__in=ids).order_by("name", "id")))
    readings = [Reading(ReviewScreen(actor, each, each.current)) for each in clean]
    for reading in readings:
        reading.note_viewing()
    judged = {e.screen.proposal.id for e in readings if Examiner.JUDGE in e.screen.examined_by}
    unjudged = len(readings) - len(judged)
    context = {
        "readings": readings,
        "ticked": _ticked(request, judged),
        "unjudged": unjudged and f"No judge has read {unjudged} of these.",
        "left_out": waiting.count() - len(clean),
        "names": people.actor_names(actor, (each.proposer for each in clean)),
    }
    return render(request, "proposals/bulk_approve.html", context)


@page("GET", "POST")
@private_search()
def reject(request: SearchRequest) -> HttpResponse:
    actor = request.actor
    actor.require_reviewer("reject")
    if request.method == "POST":
        with _saying_which(request) as chosen:
            rejected = bulk.reject_all(actor, chosen, request.POST.get("reason", ""))
        drills = sum(each.is_drill for each in rejected)
        message = f"{len(rejected)} rejected." + (" One was a drill." if drills else "")
        return done(request, actor.workspace.get_absolute_url() + _search(request), message)
    found = queue.summarised(actor, filtered(request, queue.open_proposals(actor)))
    listed = [p for p in found[:REJECTED_AT_ONCE] if not why_not_decider(actor, p)]
    context = {
        "proposals": listed,
        "reasons": actor.workspace.policy.rejection_reasons,
        "names": people.actor_names(actor, (each.proposer for each in listed)),
        # Only a list that was narrowed on purpose starts out ticked.
        "is_narrowed": any(request.search.get(key) for key in ("group", "agent", "q")),
    }
    return render(request, "proposals/bulk_reject.html", context)


@page()
def batch(request: PageRequest, batch_id: str) -> HttpResponse:
    found = selectors.batch(request.actor, batch_id)
    proposals = selectors.proposals(request.actor).filter(
        id__in=[each[0] for each in found.approved]
    )
    context = {
        "batch": found,
        "is_checking": found.status == BatchStatus.CHECKING,
        "proposals": proposals.order_by("name", "id"),
    }
    return render(request, "proposals/batch.html", context)


def _search(request: PageRequest) -> str:
    """What narrowed the queue, so that the way back leads to the same list."""
    query = QueryDict(urlsplit(request.headers.get("HX-Current-URL", "")).query, mutable=True)
    query.pop("after", None)
    return f"?{query.urlencode()}" if query else ""


def _clean(actor: Actor, proposals: list[Proposal]) -> list[Proposal]:
    """A group's proposals are left out: choosing among them is done on their own page."""
    failing = bulk.failing_held_out(proposals)
    return [
        each
        for each in proposals
        if not (each.id in failing or bulk.why_not_clean(actor, GateStatus(each)))
        and not groups.fellows(each).exists()
    ][: bulk.MOST_PROPOSALS]


def _ticked(request: PageRequest, judged: set[str]) -> set[str]:
    """After a failure, what was ticked before, save the one that it failed on."""
    if earlier := request.GET.get("after"):
        failed = selectors.batch(request.actor, earlier)
        return {each[0] for each in failed.approved} - {failed.culprit}
    return judged


@contextmanager
def _saying_which(request: PageRequest) -> Iterator[dict[str, int]]:
    """Give the ticked proposals' revisions, and put a refusal down to its number on the page."""
    ticked = [each.split("@") for each in request.POST.getlist("proposal")]
    if not ticked or any(len(each) != 3 for each in ticked):
        raise Invalid("Tick at least one proposal.")
    try:
        yield {key: whole_number(revision, "The revision") or 0 for key, revision, _ in ticked}
    except Refusal as refusal:
        for key, _, number in ticked:
            if key == refusal.extra.get("proposal"):
                refusal.detail = (
                    f"Nothing was changed. Untick number {number[:4]}: {refusal.detail}"
                )
        raise
