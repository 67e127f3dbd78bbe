"""A reviewer's way to turn records into an entry of a core block."""

from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect, render

from governance.browse.edit_document import proposed
from governance.browse.forms import FOR_SUBJECT, PromotionForm
from governance.proposals.actions.propose import propose
from governance.proposals.drafts import Draft
from memory import limits
from memory.documents import selectors as documents
from memory.errors import Conflict, Invalid
from memory.formats.entries import Kind
from memory.records import selectors as records
from memory.records.models import Record
from memory.web import textarea
from memory.web.forms import beside, cleaned
from memory.workspaces.actions.subjects import note_viewing
from memory.workspaces.pages.base import PageRequest, page


@page("GET", "POST")
def promote(request: PageRequest) -> HttpResponse:
    actor, ids = request.actor, (request.POST or request.GET).getlist("record")
    documents.require_review(actor, None, "promote records")
    if len(ids) > limits.EVIDENCE:
        raise Invalid(f"A proposal cites at most {limits.EVIDENCE} records.")
    cited = list(records.records(actor).filter(id__in=ids).order_by("id"))
    agents = {record.scope.agent for record in cited}
    if len(agents) != 1:
        advice = "Choose one or more records, all of one agent."
        if request.method == "POST":
            raise Invalid(advice)
        messages.warning(request, advice)
        return redirect("memory", actor.workspace.slug)
    (agent,) = agents
    subjects = {record.scope.subject for record in cited} - {None}
    subject = subjects.pop() if len(subjects) == 1 else None
    blocks = documents.documents(actor).filter(
        Q(subject=None) | Q(subject=subject), agents=agent, kind=Kind.CORE
    )

    posted = request.POST if request.method == "POST" else None
    form = PromotionForm(posted, list(blocks), subject, "\n".join(map(_as_entry, cited)))
    if request.method == "GET":
        note_viewing(actor, (record.scope.subject_id for record in cited))
        return render(request, "records/promote.html", {"records": cited, "form": form})

    values = cleaned(form)
    block = next((each for each in blocks if each.id == values["block"]), None)
    base = documents.contents(actor, block).entries if block else ()
    text = textarea.whole_text(Kind.CORE, base, values["text"]).rstrip()
    draft = Draft(
        rationale=values["rationale"],
        evidence=[record.id for record in cited],
        base_version=block.version if block else None,
        operations=[{"op": "add", "text": text}],
    )
    if block:
        return proposed(request, propose(actor, block.id, draft))
    about = subject.external_id if subject and values["block"] == FOR_SUBJECT else None
    name = values["name"]
    if documents.named(actor, name, agent=agent, subject=subject if about else None):
        with beside("name"):
            raise Conflict(
                f"{name!r} already exists. Choose it as the block, or give another name."
            )
    submitted = propose(actor, name, draft, kind=Kind.CORE, agent=agent.id, subject=about)
    return proposed(request, submitted)


def _as_entry(record: Record) -> str:
    """A fact's value means little without its key."""
    text = " ".join(record.text.split())
    return f"- {record.key.replace('_', ' ')}: {text}" if record.key else f"- {text}"
