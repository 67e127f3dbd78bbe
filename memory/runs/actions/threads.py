"""Threads of checkpoints, as agent frameworks keep them. The server never reads their bytes."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from django.utils import timezone

from memory import limits
from memory.clean_input import clean_text
from memory.errors import Conflict, Invalid, TooLarge
from memory.records import scopes
from memory.records.models import Scope, Trust
from memory.runs import events, selectors
from memory.runs.models import Run, ThreadPart
from memory.workspaces.actors import Actor
from memory.workspaces.locking import writing

#: Each level of a nested graph adds its name and an id.
NAMESPACE_CHARACTERS = 2_000


class Part(NamedTuple):
    name: str
    data: bytes
    #: Without this, a part that is already there is kept.
    replace: bool


def save_parts(
    actor: Actor, subject: str | None, thread: str, namespace: str, step: str, parts: Sequence[Part]
) -> None:
    place = {
        "thread": _label(thread, "A thread's name"),
        "namespace": _label(namespace, "A namespace", NAMESPACE_CHARACTERS),
        "step": _label(step, "A step's id"),
    }
    for part in parts:
        _label(part.name, "A part's name")
        if len(part.data) > limits.CHECKPOINT_BYTES:
            raise TooLarge(f"A checkpoint has at most {limits.CHECKPOINT_BYTES // limits.MIB} MiB.")
    with _turn(actor, subject) as scope:
        run = _run_of(scope, thread) or _start(actor, scope)
        there = ThreadPart.objects.filter(checkpoint__run=run, **place)
        saved = dict(there.values_list("name", "checkpoint"))
        for name, data, replace in parts:
            if name not in saved:
                saved[name] = run.checkpoints.create(data=data).id
                ThreadPart.objects.create(checkpoint_id=saved[name], name=name, **place)
            elif replace:
                run.checkpoints.filter(id=saved[name]).update(data=data)
            else:
                continue
            events.CHECKPOINTED.record(actor, run.id, checkpoint=saved[name])
        Run.objects.filter(id=run.id).update(active_at=timezone.now())


def delete_thread(actor: Actor, subject: str | None, thread: str) -> bool:
    with _turn(actor, subject) as scope:
        if (run := _run_of(scope, thread)) is None:
            return False
        if scope.subject and scope.subject.held_at:
            raise Conflict("Its subject is under a legal hold, so it is kept.", code="held")
        if run.checkpoints.filter(restricted=True).exists():
            raise Conflict("It holds restricted data, so it is kept.", code="restricted")
        events.THREAD_DELETED.record(actor, run.id)
        run.checkpoints.only("id").delete()
        run.delete()
    return True


@contextmanager
def _turn(actor: Actor, subject: str | None) -> Iterator[Scope]:
    """Erasure and restriction take the same lock, so no checkpoint slips in behind them."""
    agent = selectors.thread_keeper(actor)
    with writing(actor.workspace_id):
        scope = scopes.lock_for_subjects(actor, agent, [subject])[subject]
        if scope.subject:
            scope.subject.refresh_from_db()
        if scope.subject and scope.subject.restricted_at:
            # The thread reads as empty, so a new step would bury what it held.
            raise Conflict(
                "This subject's data is restricted, so their threads cannot be changed.",
                code="restricted",
            )
        yield scope


def _run_of(scope: Scope, thread: str) -> Run | None:
    theirs = Run.objects.filter(agent=scope.agent_id, subject=scope.subject_id)
    run_ids = ThreadPart.objects.filter(thread=thread, checkpoint__run__in=theirs)
    return theirs.filter(id__in=run_ids.values("checkpoint__run")[:1]).first()


def _start(actor: Actor, scope: Scope) -> Run:
    run = actor.workspace.runs.create(
        agent_id=scope.agent_id, subject=scope.subject, budget=0, tokens=0, trust=Trust.UNTRUSTED
    )
    events.THREAD_STARTED.record(actor, run.id)
    return run


def _label(text: str, what: str, limit: int = limits.IDENTIFIER_CHARACTERS) -> str:
    # Masking would make two different threads one.
    if clean_text(text, what, limit=limit) != text:
        raise Invalid(f"{what} looks like a credential, which is never stored.")
    return text
