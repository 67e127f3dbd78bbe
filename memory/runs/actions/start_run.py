"""Starting a run, and noting exactly what it is served."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone

from memory import limits
from memory.clean_input import clean_json, clean_text
from memory.documents import selectors as documents
from memory.documents import trials
from memory.documents.models import Arm, Assignment, Document
from memory.documents.snapshots import Snapshot, candidate_snapshot, snapshot
from memory.errors import Conflict, Forbidden, Invalid, NotFound
from memory.formats.entries import EntryData, Kind
from memory.formats.skills import main_file
from memory.records import embargoes
from memory.records.models import Trust
from memory.records.search import Hit, search
from memory.runs import events, prompt, selectors
from memory.runs.actions.working_state import open_run
from memory.runs.models import Run, ServedRecord, ServedVersion
from memory.runs.served import as_servable
from memory.text.token_count import estimate_tokens
from memory.workspaces.actions.subjects import ensure_subject
from memory.workspaces.actors import Actor
from memory.workspaces.locking import writing
from memory.workspaces.models import Subject
from memory.workspaces.prepared import Prepared, insert

#: With no budget, the documents get what they need and records get this much.
DEFAULT_RECORD_TOKENS = 2_000
MOST_RECORDS = 50


class OverBudget(Invalid):
    status = 422
    default_code = "over-budget"


def start_run(actor: Actor, **asked: Any) -> Run:
    return plan_run(actor, **asked)()


def plan_run(
    actor: Actor,
    *,
    query: str = "",
    subject: str | None = None,
    budget: int | None = None,
    resume: str = "",
    metadata: Mapping[str, Any] | None = None,
) -> Callable[[], Run]:
    """Find what to serve, which may ask the embedder, and give the step that stores the run.

    ``resume`` names a checkpoint, whose run gives this one its subject and working state.
    """
    agent = actor.agent
    if agent is None:
        raise Forbidden("Only an agent starts a run.")
    run = Run(workspace=actor.workspace, agent=agent, trust=Trust.TRUSTED, resumed=resume)
    run.query = clean_text(query, "A query", limit=limits.QUERY_CHARACTERS)
    run.metadata = clean_json(metadata or {}, "A run's metadata", limit=limits.METADATA_CHARACTERS)
    if earlier := selectors.checkpoint(actor, resume).run if resume else None:
        subject = _carry_over(earlier, run, subject)

    about = [] if subject is None else [subject]
    theirs = prompt.in_prompt_order(_documents_for(actor.workspace_id, agent.id, *about))
    arms = [
        Assignment(
            trial=each,
            run=run.id,
            arm=trials.arm_of(each, subject or run.id),
            updated_candidate=each.updated_candidate,
        )
        for each in trials.running_on(theirs, run.created_at)
    ]
    served = _contents_of(theirs, arms)
    needed = estimate_tokens(prompt.system_text(served))
    run.budget = needed + DEFAULT_RECORD_TOKENS if budget is None else budget
    if needed > run.budget:
        raise OverBudget(
            f"The approved documents alone need about {needed:,} tokens, and the budget is "
            f"{run.budget:,}. They are never cut: raise the budget, or propose shorter ones.",
            needed=needed,
        )
    found = search(actor, agent, query, subject=subject, limit=MOST_RECORDS)
    hits = fitting(found, run.budget - needed)
    run.tokens = needed + estimate_tokens(prompt.data_text([hit.record for hit in hits]))
    run.trust = min([run.trust, *(hit.record.trust for hit in hits)])
    return partial(_store, actor, run, subject, earlier, served, arms, hits)


def _store(
    actor: Actor,
    run: Run,
    subject: str | None,
    earlier: Run | None,
    served: Sequence[tuple[Document, Snapshot]],
    arms: Sequence[Assignment],
    hits: Sequence[Hit],
) -> Run:
    with writing(actor.workspace_id):
        # Whatever was erased since the search is not there to be pointed at.
        live = selectors.live_records(timezone.now(), *(hit.record.id for hit in hits))
        still_live = {record.id for record in live}
        hits = [hit for hit in hits if hit.record.id in still_live]
        if any(document.subject_id for document, _ in served):
            _refuse_if_erased([document for document, _ in served])
        run.active_at = timezone.now()
        run.subject = None if subject is None else _subject(actor, subject)
        insert([run])
        insert([ServedVersion(run=run, document=d, version=each.number) for d, each in served])
        insert(arms)
        insert(embargoes.inherited(actor.workspace_id, earlier.id, run.id) if earlier else [])
        insert(
            [ServedRecord(run_id=run.id, record_id=h.record.id, explanation=h.parts) for h in hits]
        )
        insert([events.STARTED.build(actor, run.id, documents=len(served), records=len(hits))])
    return run


def open_skill(actor: Actor, run_id: str, reference: str, path: str = "") -> EntryData:
    """A file of a skill, by default its SKILL.md, from the version that the run was told of."""
    with open_run(actor, run_id) as run:
        document = documents.document(actor, reference)
        served = run.versions.filter(document=document, document__kind=Kind.SKILL).first()
        if served is None:
            raise NotFound(f"This run was not served a skill {reference[:120]!r}.")
        files = as_servable(served).servable
        if not files:
            raise NotFound(f"The skill {document} has been stopped. Go on without it.")
        file = (
            next((each for each in files if each.path == path), None) if path else main_file(files)
        )
        if file is None:
            raise NotFound(f"Its files are: {', '.join(each.path for each in files)}.")
        if file.id not in served.opened:
            served.opened.append(file.id)
            served.save(update_fields=["opened"])
            events.SKILL_OPENED.record(actor, run.id, document=document.id, entry=file.id)
    return file


def _carry_over(earlier: Run, run: Run, subject: str | None) -> str | None:
    inherited = earlier.subject.external_id if earlier.subject else None
    if subject not in (None, inherited):
        raise Invalid("A checkpoint resumes only for the subject that it was saved for.")
    run.trust, run.scratchpad = earlier.trust, earlier.scratchpad
    run.window, run.summary = earlier.window, earlier.summary
    return inherited


def _refuse_if_erased(served: Sequence[Document]) -> None:
    if Document.objects.filter(id__in=[each.id for each in served]).count() < len(served):
        raise Conflict("Its subject was erased while it was starting. Start it again.")


def _subject(actor: Actor, external_id: str) -> Subject:
    known = _known_subject(actor.workspace_id, external_id)
    return known[0] if known else ensure_subject(actor, external_id)


@Prepared
def _known_subject(workspace: str, external_id: str) -> QuerySet[Subject]:
    return Subject.objects.filter(workspace=workspace, external_id=external_id, erased_at=None)


@Prepared
def _documents_for(workspace: str, agent: str, *subject: str) -> QuerySet[Document]:
    theirs = documents.servable_to(agent, Document.objects.filter(workspace=workspace))
    about = Q(subject=None) | Q(subject__external_id__in=subject)
    return theirs.filter(about).filter(kind__in=[kind for kind in Kind if kind.is_served])


def _contents_of(
    theirs: Sequence[Document], arms: Sequence[Assignment]
) -> list[tuple[Document, Snapshot]]:
    candidates = {
        each.trial.document_id: each.candidate_id for each in arms if each.arm == Arm.CANDIDATE
    }
    contents = (
        (d, candidate_snapshot(d, candidates[d.id]) if d.id in candidates else snapshot(d))
        for d in theirs
    )
    return [(document, each) for document, each in contents if not each.is_stopped]


def fitting(hits: Sequence[Hit], room: int) -> list[Hit]:
    """The best that fit. One that is too long is passed over, never cut."""
    room -= estimate_tokens(prompt.DATA_OPENS + prompt.DATA_CLOSES)
    chosen = []
    for hit in hits:
        if (size := estimate_tokens(prompt.framed(hit.record))) <= room:
            chosen.append(hit)
            room -= size
    return chosen
