from urllib.parse import SplitResult, urlsplit

from django.http import HttpResponse, QueryDict
from django.shortcuts import render
from django.urls import reverse
from django_htmx.http import HTMX_STOP_POLLING, reselect, reswap, retarget

from governance.proposals import selectors
from governance.proposals.actions import comments
from governance.proposals.actions.assign import assign, note_visit
from governance.proposals.actions.decide import decide, lift_objection, reopen
from governance.proposals.actions.recheck import recheck
from governance.proposals.actions.withdraw import withdraw
from governance.proposals.models import Proposal, Status, Verdict
from governance.proposals.pages.check_results import Results
from governance.proposals.pages.review_context import ReviewScreen, Team
from governance.proposals.selectors import queue
from memory.errors import Conflict, Invalid, NotFound
from memory.web.pagination import whole_number
from memory.workspaces.actions.subjects import note_viewing
from memory.workspaces.pages.base import PageRequest, done, is_htmx, page

_WAIVER_FIELD = "waive-"
_OUTCOMES: dict[str, str] = {
    Status.APPLIED: "Approved and applied.",
    Status.APPROVED: "Approved. It applies once it has been checked against the live version.",
    Status.AWAITING_MERGE: "Approved. It applies once its branch is merged.",
    Status.PENDING: "Your approval is recorded. It needs more before it applies.",
    Status.ON_TRIAL: "Approved. The trial has started.",
    Status.REJECTED: "Rejected.",
}


@page()
def review(request: PageRequest, proposal_id: str) -> HttpResponse:
    number = whole_number(request.GET.get("revision"), "The revision")
    return _render(request, _screen(request, proposal_id, number))


@page()
def poll(request: PageRequest, proposal_id: str) -> HttpResponse:
    """Redraw the page if it has changed, but never slip a new revision under the reviewer."""
    screen = _screen(request, proposal_id)
    if request.GET.get("revision") != str(screen.revision.number):
        context = {"proposal": screen.proposal, "in_focus": _is_in_focus(request)}
        return render(request, "proposals/review/newer.html", context, status=HTMX_STOP_POLLING)
    if request.GET.get("state") == screen.state:
        return HttpResponse(status=204)
    return _redraw(request, screen)


@page("POST")
def decide_proposal(request: PageRequest, proposal_id: str) -> HttpResponse:
    actor, form = request.actor, request.POST
    if form.get("decision") not in Verdict.values:
        raise Invalid("Choose to approve, to request changes or to reject.")
    verdict = Verdict(form.get("decision", ""))
    following = queue.neighbours(actor, selectors.proposal(actor, proposal_id)).following
    try:
        proposal = decide(
            actor,
            proposal_id,
            verdict,
            whole_number(form.get("revision"), "The revision") or 0,
            reason=form.get("reason", ""),
            waive={
                name.removeprefix(_WAIVER_FIELD): why
                for name in form
                if name.startswith(_WAIVER_FIELD) and (why := form.get(name, "").strip())
            },
            acknowledged=[*form.getlist("read"), *form.getlist("end_trial")],
            closing=form.getlist("close"),
        )
    except Conflict as conflict:
        # The page may be out of date, so show things as they now stand.
        return _redraw(request, _screen(request, proposal_id), error=conflict.detail)

    proposal.refresh_from_db()
    outcome = _OUTCOMES.get(proposal.status, "Your decision is recorded.")
    if verdict == Verdict.REQUEST_CHANGES:
        outcome = "Changes requested."
    in_focus = "?focus=1" if form.get("focus") else ""
    if proposal.is_drill:  # stay, so that it is seen to have been one
        return done(request, proposal.get_absolute_url() + in_focus)
    if not (form.get("advance") or in_focus):
        return done(request, proposal.get_absolute_url(), outcome)
    url = actor.workspace.get_absolute_url()
    if following := queue.next_after(actor, proposal, following):
        url = reverse("proposal", args=[actor.workspace.slug, following]) + in_focus
    return done(request, url, f"The previous proposal: {outcome[0].lower()}{outcome[1:]}")


@page("POST")
def assign_proposal(request: PageRequest, proposal_id: str) -> HttpResponse:
    proposal = assign(request.actor, proposal_id, request.POST.get("person", ""))
    return back_to(request, proposal)


@page("POST")
def reopen_proposal(request: PageRequest, proposal_id: str) -> HttpResponse:
    return done(request, reopen(request.actor, proposal_id).get_absolute_url())


@page("GET", "POST")
def comment(request: PageRequest, proposal_id: str) -> HttpResponse:
    form = request.POST or request.GET
    if request.method == "GET":
        context = {
            "proposal_id": selectors.proposal(request.actor, proposal_id).id,
            "entry_id": form.get("entry", ""),
            "revision": form.get("revision", ""),
        }
        return render(request, "proposals/review/comment_form.html", context)
    made = comments.comment(
        request.actor, proposal_id, form.get("text", ""), entry=form.get("entry", "")
    )
    screen = _screen(request, proposal_id, whole_number(form.get("revision"), "The revision"))
    # Redrawing keeps the waivers and the reason that are being typed.
    return (
        _redraw(request, screen)
        if is_htmx(request)
        else done(request, made.proposal.get_absolute_url())
    )


@page("POST")
def lift(request: PageRequest, proposal_id: str) -> HttpResponse:
    proposal = lift_objection(request.actor, proposal_id, request.POST.get("decision", ""))
    return back_to(request, proposal, "The objection is lifted.")


@page("POST")
def recheck_proposal(request: PageRequest, proposal_id: str) -> HttpResponse:
    return back_to(request, recheck(request.actor, proposal_id))


@page("POST")
def withdraw_proposal(request: PageRequest, proposal_id: str) -> HttpResponse:
    return done(
        request,
        withdraw(request.actor, proposal_id).get_absolute_url(),
        "Withdrawn.",
    )


def back_to(request: PageRequest, proposal: Proposal, message: str = "") -> HttpResponse:
    """Show the proposal after a POST. Its own page is redrawn, which keeps what is typed there."""
    if _sent_from(request).path != proposal.get_absolute_url():
        return done(request, proposal.get_absolute_url(), message)
    return _redraw(request, _screen(request, proposal.id), notice=message)


def _sent_from(request: PageRequest) -> SplitResult:
    try:
        return urlsplit(request.headers.get("HX-Current-URL", ""))
    except ValueError:
        return urlsplit("")


def _is_in_focus(request: PageRequest) -> bool:
    asked = (request.GET, request.POST, QueryDict(_sent_from(request).query))
    return any(each.get("focus") for each in asked)


def _screen(request: PageRequest, proposal_id: str, number: int | None = None) -> ReviewScreen:
    proposal = selectors.reviewed_proposal(request.actor, proposal_id)
    revision = proposal.revisions.filter(number=number).first() if number else proposal.current
    if revision is None:
        raise NotFound(f"This proposal has no revision {number}.")
    return ReviewScreen(request.actor, proposal, revision)


def _render(request: PageRequest, screen: ReviewScreen, **said: str) -> HttpResponse:
    """A redraw counts as a look too: it can bring the outcome, new evidence or a replay."""
    actor, proposal = request.actor, screen.proposal
    if screen.is_current or not proposal.is_open:
        note_visit(actor, proposal)
    cited = (record.scope.subject_id for record in (*screen.evidence, *screen.repeat_evidence))
    replayed = Results(screen.checks).subjects if actor.sees_everything else []
    note_viewing(actor, [proposal.subject_id, *cited, *replayed])
    context = {
        "screen": screen,
        "proposal": proposal,
        "names": screen.names,
        "team": Team(actor, proposal),
        "in_focus": _is_in_focus(request),
        **said,
    }
    return render(request, "proposals/review.html", context)


def _redraw(request: PageRequest, screen: ReviewScreen, **said: str) -> HttpResponse:
    response = _render(request, screen, **said)
    return reselect(reswap(retarget(response, "#review"), "outerHTML"), "#review")
