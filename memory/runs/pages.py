import re
from collections.abc import Iterator
from itertools import islice

from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast
from django.http import HttpResponse
from django.shortcuts import render

from memory.records.filters import Phrase, newest_first
from memory.runs import selectors
from memory.runs.models import Run
from memory.web.pagination import PAGE_SIZE, Page, whole_number
from memory.web.word_search import with_each_word
from memory.workspaces import selectors as people
from memory.workspaces.actions.subjects import note_viewing
from memory.workspaces.pages.base import page
from memory.workspaces.pages.private_search import SearchRequest, private_search

_FILTERS = {"agent": "agent", "subject": "subject", "record": "records__record"}
_ID = re.compile(r"[\w.:#/=@-]+", re.ASCII)


@page("GET", "POST")
@private_search("q")
def runs(request: SearchRequest) -> HttpResponse:
    query = request.search
    chosen = {field: query[name] for name, field in _FILTERS.items() if query.get(name)}
    found = selectors.runs(request.actor).filter(**chosen)
    if words := query.get("q", "").strip():
        most = (whole_number(query.get("page"), "The page") or 1) * PAGE_SIZE + 1
        ids = [words, *islice(_with_metadata(found, words), most)]
        found = found.filter(
            with_each_word(words, "query") | Q(subject__external_id=words) | Q(id__in=ids)
        )
    found = found.defer("scratchpad", "window", "summary", "metadata").prefetch_related("outcomes")
    listed = Page.of(request, found.order_by("-id"))
    note_viewing(request.actor, (run.subject_id for run in listed.rows))
    context = {
        "page": listed,
        "agents": people.agents(request.actor).values_list("id", "name"),
        "is_filtered": chosen or words,
    }
    return render(request, "runs/index.html", context)


def _with_metadata(found: QuerySet[Run], words: str) -> Iterator[str]:
    found, phrase = found.exclude(metadata={}), Phrase(words)
    if _ID.fullmatch(words):
        # JSON escapes none of these, so the database can pass over nearly every run.
        found = found.alias(json=Cast("metadata", TextField())).filter(json__icontains=words)
    return (run["id"] for run in newest_first(found, "metadata") if phrase.is_in(run["metadata"]))
