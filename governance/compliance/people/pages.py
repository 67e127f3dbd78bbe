from django.http import HttpResponse
from django.shortcuts import render

from audit.archive import archived
from governance.compliance.forms import HoldForm, RequestForm
from governance.compliance.people import selectors
from governance.compliance.people.search import find_people
from memory.workspaces.actions.subjects import note_viewing
from memory.workspaces.pages.base import PageRequest, page
from memory.workspaces.pages.private_search import SearchRequest, private_search
from memory.workspaces.selectors import MOST_NAMED, actor_names


@page("GET", "POST")
@private_search("q", authorize=selectors.require_officer)
def search(request: SearchRequest) -> HttpResponse:
    selectors.require_officer(request.actor)
    query = request.search.get("q", "").strip()
    context = {"query": query, "most": MOST_NAMED}
    if query:
        form = RequestForm(initial={"subject": query, "new_subject": True})
        context |= {"matches": find_people(request.actor, query), "form": form.about_one_person()}
    return render(request, "compliance/people.html", context)


@page()
def person(request: PageRequest, subject_id: str) -> HttpResponse:
    actor = request.actor
    subject = selectors.person(actor, subject_id)
    lookers, identifiers = list(selectors.lookers(subject)), subject.identifiers.order_by("id")
    holds, requests = subject.holds.order_by("-placed_at"), subject.requests.order_by("-id")
    note_viewing(actor, [subject.id])
    people = [*(e["actor"] for e in lookers), *(e.placed_by for e in holds)]
    people += (key for each in identifiers for key in (each.reporter, each.vouched_by))
    context = {
        "subject": subject,
        "identifiers": identifiers,
        "records": selectors.records_held(subject),
        "runs": subject.runs.count(),
        "checkpoints": selectors.checkpoints_held(subject),
        "blocks": actor.workspace.documents.filter(subject=subject),
        "holds": holds,
        "requests": requests,
        "restrictions": [each for each in requests if each.is_restricting],
        "lookers": lookers,
        "has_archive": archived(actor.workspace_id) > 0,
        "names": actor_names(actor, filter(None, people)),
        "request_form": RequestForm(initial={"subject": subject.id}).about_one_person(),
        "hold_form": HoldForm(
            initial={"subject": subject.id}, auto_id="hold-%s"
        ).about_one_person(),
    }
    return render(request, "compliance/person.html", context)
