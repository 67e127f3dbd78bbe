from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from governance.browse.edit_document import proposed
from governance.evaluation.models import Use
from governance.learning.reflection import selectors
from governance.learning.reflection.actions.schedule import set_schedule, start
from governance.learning.reflection.clusters import clusters_of
from governance.learning.reflection.forms import RuleForm
from governance.learning.reflection.models import Progress
from governance.proposals.actions.propose import propose
from governance.proposals.drafts import Draft
from memory import limits
from memory.documents import selectors as documents
from memory.errors import Conflict
from memory.formats.entries import Kind
from memory.web import textarea
from memory.web.forms import beside, cleaned
from memory.web.pagination import whole_number
from memory.workspaces.actions.subjects import note_viewing
from memory.workspaces.pages.base import PageRequest, done, page

CLUSTERS_SHOWN = 20
PASSES_SHOWN = 5
_INTERVALS = {0: "Never", 6: "Every 6 hours", 24: "Every day", 168: "Every week"}


@page("GET", "POST")
def index(request: PageRequest, agent_id: str) -> HttpResponse:
    actor = request.actor
    if request.method == "POST":
        start(actor, agent_id)
        return redirect(_url(request, agent_id))
    agent = selectors.agent(actor, agent_id)
    clusters = clusters_of(actor, agent)
    shown = clusters[:CLUSTERS_SHOWN]
    note_viewing(actor, (each.episode.scope.subject_id for one in shown for each in one.sample))
    schedule = selectors.schedule(agent)
    hours = schedule.hours if schedule else 0
    context = {
        "agent": agent,
        "clusters": shown,
        "cluster_count": len(clusters),
        "passes": selectors.reflections(actor, agent.id)[:PASSES_SHOWN],
        "has_model": actor.workspace.endpoints.filter(use=Use.REFLECTION).exists(),
        "schedule": schedule,
        "hours": hours,
        "intervals": sorted(({hours: f"Every {hours} hours"} | _INTERVALS).items()),
    }
    return render(request, "reflection/index.html", context)


@page()
def poll(request: PageRequest, agent_id: str) -> HttpResponse:
    running = selectors.reflections(request.actor, agent_id).filter(status=Progress.RUNNING)
    if running.exists():
        return HttpResponse(status=204)
    return redirect(_url(request, agent_id))


@page("POST")
def schedule(request: PageRequest, agent_id: str) -> HttpResponse:
    with beside("hours"):
        hours = whole_number(request.POST.get("hours"), "The interval")
        set_schedule(request.actor, agent_id, hours or 0)
    return done(request, _url(request, agent_id), "Saved.")


@page("GET", "POST")
def write(request: PageRequest, agent_id: str) -> HttpResponse:
    """A person's own rule, with a cluster's episodes as its evidence."""
    actor, form = request.actor, request.POST or request.GET
    agent = selectors.agent(actor, agent_id)
    documents.require_review(actor, None, "propose a rule")
    asked = form.getlist("record")[: limits.EVIDENCE]
    cited = list(selectors.episodes(actor, agent).filter(id__in=asked))
    rulebooks = documents.documents(actor).filter(agents=agent, kind=Kind.RULEBOOK)
    if request.method == "GET":
        note_viewing(actor, (each.scope.subject_id for each in cited))
        context = {"agent": agent, "records": cited, "form": RuleForm(rulebooks.order_by("name"))}
        return render(request, "reflection/write.html", context)

    given = cleaned(RuleForm(rulebooks, request.POST))
    rulebook, name = rulebooks.filter(id=given["rulebook"]).first(), given["name"]
    with beside("name"):
        if not rulebook and documents.named(actor, name, agent=agent):
            raise Conflict(f"{name!r} already exists. Choose it, or give another name.")
    base = documents.contents(actor, rulebook).entries if rulebook else ()
    text = textarea.whole_text(Kind.RULEBOOK, base, given["text"]).rstrip()
    draft = Draft(
        rationale=given["rationale"],
        evidence=[record.id for record in cited],
        base_version=rulebook.version if rulebook else None,
        operations=[{"op": "add", "text": text}],
    )
    reference = rulebook.id if rulebook else name
    submitted = propose(actor, reference, draft, kind=Kind.RULEBOOK, agent=agent.id)
    return proposed(request, submitted)


def _url(request: PageRequest, agent_id: str) -> str:
    return reverse("agent-reflection", args=[request.actor.workspace.slug, agent_id])
