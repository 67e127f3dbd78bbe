"""A reviewer's way to turn records into an entry of a core block."""

from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import render

from governance.proposals.actions import proposing
from governance.proposals.drafts import Draft
from governance.proposals.pages import typing_in
from governance.proposals.pages.editing import proposed
from memory import limits
from memory.documents import selectors as documents
from memory.documents.models import Document
from memory.errors import Invalid
from memory.formats.entries import Kind
from memory.records import selectors as records
from memory.workspaces.pages.base import PageRequest, page

FOR_SUBJECT = "subject"


@page("GET", "POST")
def promote(request: PageRequest) -> HttpResponse:
    actor, form = request.actor, request.POST or request.GET
    documents.require_review(actor, None, "promote records")
    cited = list(records.records(actor).filter(id__in=form.getlist("record")[: limits.EVIDENCE]))
    agents = {record.scope.agent for record in cited}
    if len(agents) != 1:
        raise Invalid("Choose one or more records, all of one agent.")
    (agent,) = agents
    subjects = {record.scope.subject for record in cited} - {None}
    subject = subjects.pop() if len(subjects) == 1 else None
    blocks = documents.documents(actor).filter(
        Q(subject=None) | Q(subject=subject), agents=agent, kind=Kind.CORE
    )

    if request.method == "GET":
        own = [block for block in blocks if block.subject_id]
        context = {
            "records": cited,
            "subject": subject,
            "own_blocks": own,
            "general_blocks": [block for block in blocks if not block.subject_id],
            "text": "\n".join(f"- {' '.join(record.text.split())}" for record in cited),
        }
        return render(request, "records/promote.html", context)

    block: Document | None = blocks.filter(id=form.get("block", "")).first()
    base = documents.contents(actor, block).entries if block else ()
    text = typing_in.whole_text(Kind.CORE, base, form.get("text", "")).rstrip()
    draft = Draft(
        rationale=form.get("rationale", ""),
        evidence=[record.id for record in cited],
        base_version=block.version if block else None,
        operations=[{"op": "add", "text": text}],
    )
    if block:
        return proposed(request, proposing.propose(actor, block.id, draft))
    about = subject.external_id if subject and form.get("block") == FOR_SUBJECT else None
    name = form.get("name", "").strip()
    submitted = proposing.propose(actor, name, draft, kind=Kind.CORE, agent=agent.id, subject=about)
    return proposed(request, submitted)
