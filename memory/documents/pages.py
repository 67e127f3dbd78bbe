"""Choosing a reviewer's documents. Pages that show who approved what are in governance/browse."""

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from memory.documents import actions, selectors
from memory.errors import Invalid
from memory.workspaces import selectors as people
from memory.workspaces.pages.base import PageRequest, done, page


@page("GET", "POST")
def reviewer_documents(request: PageRequest, user_id: str) -> HttpResponse:
    actor = request.actor
    actor.require_admin("choose a reviewer's documents")
    member = people.member(actor, user_id)
    if request.method == "POST":
        chosen, limited = request.POST.getlist("documents"), request.POST.get("reach") != "all"
        if chosen and not limited:
            # Otherwise someone who ticks boxes would believe in a limit that is not there.
            raise Invalid("Choose “Only those ticked”, or untick the documents.")
        actions.limit_reviewer(actor, member.user_id, chosen if limited else None)
        back = reverse("member", args=[actor.workspace.slug, member.user_id])
        return done(request, back, "The reviewer's documents are saved.")
    granted = selectors.granted_to(actor, member).values_list("id", flat=True)
    documents = selectors.documents(actor).select_related("owner", "subject").order_by("name", "id")
    return render(
        request,
        "workspaces/member_documents.html",
        {
            "member": member,
            "documents": documents,
            "granted": set(granted) if member.limited else (),
        },
    )
