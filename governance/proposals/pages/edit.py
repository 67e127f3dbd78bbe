"""A reviewer's edit to a proposal. It becomes a new revision, and is checked like any other."""

from collections.abc import Sequence
from dataclasses import replace

from django.db import transaction
from django.http import HttpResponse, QueryDict
from django.shortcuts import render

from governance.proposals import revisions, selectors
from governance.proposals.actions import comments
from governance.proposals.actions.propose import revise
from governance.proposals.drafts import Draft
from governance.proposals.gate import lifecycle
from governance.proposals.models import Proposal
from governance.proposals.pages.review import back_to
from memory.documents import selectors as documents
from memory.documents.diffs import Row, rows_of
from memory.documents.snapshots import snapshot
from memory.errors import Conflict, NotFound
from memory.formats.entries import Change, EntryData, Kind, Op
from memory.formats.merge import Stale, merge
from memory.formats.merge import render as text_of
from memory.formats.skills import files_in
from memory.web import textarea
from memory.web.pagination import whole_number
from memory.workspaces.actions.subjects import note_viewing
from memory.workspaces.pages.base import PageRequest, is_htmx, page


@page("GET", "POST")
def correct(request: PageRequest, proposal_id: str) -> HttpResponse:
    """Edit one entry, named by ``entry``, or else the whole text."""
    proposal = selectors.proposal(request.actor, proposal_id)
    documents.require_review(request.actor, proposal.document, "edit a proposal")
    lifecycle.require_open(proposal)
    form = request.POST or request.GET
    base = snapshot(proposal.document, whole_number(form.get("base_version"), "The version"))
    entries, unfit = _as_far_as_it_applies(proposal, base.entries)
    entry = _chosen(proposal, entries, form.get("entry", ""))
    left_out = _as_written(proposal, unfit - {entry.id} if entry else unfit)

    if request.method == "POST":
        draft = Draft(
            rationale=proposal.current.rationale,
            evidence=proposal.current.evidence,
            base_version=base.number,
        )
        seen = whole_number(form.get("revision"), "The revision") or 0
        if left_out and seen == proposal.current.number and not form.get("leave_out"):
            raise Conflict("Saving would leave out changes that conflict. Agree to that first.")
        draft = _with_content(draft, Kind(proposal.kind), entries, entry, form)
        with transaction.atomic():
            revise(request.actor, proposal.id, draft, seen=seen)
            if note := form.get("note", "").strip():
                comments.comment(request.actor, proposal.id, note)
        return back_to(request, proposal, "Your edit is saved as a new revision.")

    note_viewing(request.actor, [proposal.subject_id])
    return render(
        request,
        "proposals/review/edit_form.html" if is_htmx(request) else "proposals/correct.html",
        {
            "proposal": proposal,
            "entry": entry,
            "base_version": base.number,
            "is_from_live": entry and entry.id in unfit,
            "left_out": left_out,
            "text": entry.body if entry else text_of(Kind(proposal.kind), entries),
        },
    )


def _as_written(proposal: Proposal, entry_ids: set[str]) -> list[Row]:
    if not entry_ids:
        return []
    base = revisions.base_of(proposal, proposal.current)
    rows = rows_of(base.entries, revisions.merged_into_base(proposal, proposal.current))
    return [row for row in rows if row.edit and row.edit.entry.id in entry_ids]


def _as_far_as_it_applies(
    proposal: Proposal, base: Sequence[EntryData]
) -> tuple[Sequence[EntryData], set[str]]:
    """The proposed result without the changes that conflict, and the entries that those are to."""
    changes = revisions.changes_of(proposal.current)
    unfit: set[str] = set()
    while True:
        try:
            return merge(Kind(proposal.kind), base, changes).entries, unfit
        except Stale as stale:
            at_fault = _at_fault(changes, base, set(stale.entries)) or changes
            unfit |= {each.entry for each in at_fault}
            changes = [each for each in changes if each.entry not in unfit]


def _at_fault(changes: list[Change], base: Sequence[EntryData], stale: set[str]) -> list[Change]:
    """What follows an entry that has only been reworded still has its place."""
    gone = stale - {entry.id for entry in base}
    taken = {entry.path for entry in base if entry.path and entry.id in stale}
    return [
        each
        for each in changes
        if each.entry in stale
        or each.anchor in gone
        or (each.op is Op.ADD and each.value and each.value.path in taken)
    ]


def _chosen(proposal: Proposal, entries: Sequence[EntryData], entry_id: str) -> EntryData | None:
    if proposal.kind == Kind.SETTING:
        return None
    if not entry_id:
        return entries[0] if Kind(proposal.kind).has_files and entries else None
    entry = next((entry for entry in entries if entry.id == entry_id), None)
    if entry is None:
        raise NotFound("That entry is no longer part of the result. Edit the whole text instead.")
    if entry.blob is not None:
        raise Conflict("A binary file cannot be edited here.")
    return entry


def _with_content(
    draft: Draft, kind: Kind, entries: Sequence[EntryData], entry: EntryData | None, form: QueryDict
) -> Draft:
    typed = form.get("text", "")
    if entry is None:
        return replace(draft, text=textarea.whole_text(kind, entries, typed))
    if kind.is_markdown:
        return replace(draft, text=textarea.text_with(entries, entry.id, typed))
    files = files_in(entries)
    files[entry.path] = replace(files[entry.path], text=textarea.file_with(entry, typed).text)
    if not typed.strip() and kind is Kind.SKILL:
        del files[entry.path]
    return replace(draft, files=files, all_files=True)
