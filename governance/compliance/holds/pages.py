from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from governance.compliance.forms import HoldForm
from governance.compliance.holds.actions import lift_hold, place_hold
from governance.compliance.holds.selectors import holds_in_force
from memory.web.forms import cleaned
from memory.web.pagination import Page
from memory.workspaces.pages.base import PageRequest, done, page


@page("GET", "POST")
def holds(request: PageRequest) -> HttpResponse:
    actor, form = request.actor, request.POST
    in_force = holds_in_force(actor)
    if request.method == "GET":
        in_force = in_force.prefetch_related("subject__identifiers")
        context = {"page": Page.of(request, in_force), "form": HoldForm()}
        return render(request, "compliance/holds.html", context)
    if "lift" in form:
        hold = lift_hold(actor, form.get("subject", ""), form.get("hold", ""))
        message = "The hold is lifted." + " Another still stands." * bool(hold.subject.held_at)
    else:
        given = cleaned(HoldForm(form))
        hold = place_hold(actor, given["subject"], given["reason"], is_new=given["new_subject"])
        message = "The hold is placed."
    return done(request, reverse("person", args=[actor.workspace.slug, hold.subject_id]), message)
