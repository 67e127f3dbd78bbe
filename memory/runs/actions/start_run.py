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
from memory.records.search import Found, Hit, Limits, hits_among, rank
from memory.runs import events, prompt, selectors
from memory.runs.actions.working_state import open_run
from memory.runs.context import Context
from memory.runs.models import Run, ServedRecord, ServedVersion
from memory.runs.packing import DEFAULT_RECORD_TOKENS, MOST_RECORDS, fitting
from memory.runs.prompt import Excerpt
from memory.runs.served import as_servable
from memory.text.token_count import estimate_tokens
from memory.workspaces.actions.subjects import ensure_subject
from memory.workspaces.actors import Actor
from memory.workspaces.locking import writing
from memory.workspaces.models import Subject
from memory.workspaces.prepared import Prepared, insert


class OverBudget(Invalid):
    status = 422
    default_code = "over-budget"


def start_run(actor: Actor, **asked: Any) -> Run:
    return plan_run(actor, **asked)().run


def plan_run(
    actor: Actor,
    *,
    query: str = "",
    subject: str | None = None,
    budget: int | None = None,
    resume: str = "",
    metadata: Mapping[str, Any] | None = None,
    **only: Any,
) -> Callable[[], Context]:
    """Find what to serve, which may ask the embedder, and give the step that stores the run.

    ``resume`` names a checkpoint, whose run gives this one its subject and working state.
    ``only`` is as for a search's ``Limits``.
    """
    agent = actor.agent
    if agent is None:
        raise Forbidden("Only an agent starts a run.")
    run = Run(workspace=actor.workspace, agent=agent, trust=Trust.TRUSTED, resumed=resume)
    run.query = clean_text(query, "A query", limit=limits.QUERY_CHARACTERS)
    run.metadata = clean_json(metadata or {}, "A run's metadata", limit=limits.METADATA_CHARACTERS)
    if earlier := selectors.checkpoint(actor, resume).run if resume else None:
        subject = _carry_over(earlier, run, subject)

    # First, so that no revocation can pass unseen while the embedder keeps us waiting.
    found = rank(actor, agent, query, subject, MOST_RECORDS, Limits(**only))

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
    run.tokens = needed = estimate_tokens(prompt.system_text(served))
    run.budget = needed + DEFAULT_RECORD_TOKENS if budget is None else budget
    if needed > run.budget:
        raise OverBudget(
            f"The approved documents alone need about {needed:,} tokens, and the budget is "
            f"{run.budget:,}. They are never cut: raise the budget, or propose shorter ones.",
            needed=needed,
        )
    return partial(_store, actor, run, subject, earlier, served, arms, found)


def _store(
    actor: Actor,
    run: Run,
    subject: str | None,
    earlier: Run | None,
    served: Sequence[tuple[Document, Snapshot]],
    arms: Sequence[Assignment],
    found: Found,
) -> Context:
    versions = [ServedVersion(run=run, document=d, version=each.number) for d, each in served]
    with writing(actor.workspace_id):
        # Read here, since whatever was erased after the search is not there to be pointed at.
        live = selectors.live_records(timezone.now(), *(each.id for each in found.best))
        chosen = fitting(hits_among(found.best, live), run.budget - run.tokens)
        excerpts = [excerpt for _, excerpt in chosen]
        if any(document.subject_id for document, _ in served):
            _refuse_if_erased([document for document, _ in served])
        run.omitted = found.total - (len(found.best) - len(live)) - len(chosen)
        run.tokens += estimate_tokens(prompt.data_text(excerpts))
        run.trust = min([run.trust, *(each.record.trust for each in excerpts)])
        run.active_at = timezone.now()
        run.subject = None if subject is None else _subject(actor, subject)
        insert([run])
        insert(versions)
        insert(arms)
        insert(embargoes.inherited(actor.workspace_id, earlier.id, run.id) if earlier else [])
        insert([_serving(run, *each) for each in chosen])
        insert([events.STARTED.build(actor, run.id, documents=len(served), records=len(chosen))])
    return Context(
        run,
        versions,
        {each.trial.document_id: each.arm for each in arms},
        [each.record.id for each in excerpts],
        [(version, contents) for version, (_, contents) in zip(versions, served, strict=True)],
        excerpts,
    )


def _serving(run: Run, hit: Hit, excerpt: Excerpt) -> ServedRecord:
    span = excerpt.span or slice(None)
    parts = {name: part for name, part in hit.parts.items() if part}
    return ServedRecord(
        run_id=run.id,
        record_id=hit.record.id,
        explanation=parts,
        date=excerpt.date,
        start=span.start,
        end=span.stop,
    )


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
