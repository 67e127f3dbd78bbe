"""A run's working state: scratchpad, window and checkpoints. No other run is ever served these."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from memory import limits
from memory.clean_input import clean_json, clean_text
from memory.errors import Conflict, Forbidden, NotFound, TooLarge
from memory.runs import events, selectors
from memory.runs.models import Checkpoint, Run
from memory.workspaces.actors import Actor
from memory.workspaces.locking import writing
from memory.workspaces.selectors import agent_called

IDLE_FOR = timedelta(hours=24)
WINDOW_MESSAGES = 20


@contextmanager
def open_run(actor: Actor, run_id: str) -> Iterator[Run]:
    """The agent's own run, locked, and saved at the end."""
    with writing(actor.workspace_id):
        run = selectors.run(actor, run_id, lock=True)
        if actor.agent is None:
            raise Forbidden("Only its agent works in a run.")
        if run.ended_at:
            raise Conflict(
                "This run has ended. Start another, or resume a checkpoint.", code="ended"
            )
        yield run
        run.active_at = timezone.now()
        run.save()


def write_scratchpad(actor: Actor, run_id: str, values: Mapping[str, Any]) -> Run:
    """Set these keys. A value of None removes its key."""
    with open_run(actor, run_id) as run:
        merged = {
            key: value for key, value in {**run.scratchpad, **values}.items() if value is not None
        }
        run.scratchpad = clean_json(merged, "The scratchpad", limit=limits.WORKING_CHARACTERS)
        events.STATE_CHANGED.record(actor, run.id, part="scratchpad")
    return run


def extend_window(
    actor: Actor,
    run_id: str,
    messages: Sequence[Mapping[str, Any]],
    *,
    summary: str | None = None,
    keep: int = WINDOW_MESSAGES,
) -> list[Any]:
    """Add messages, and give back those that fell out, for the agent to fold into the summary."""
    with open_run(actor, run_id) as run:
        added = clean_json(messages, "The messages", limit=limits.WORKING_CHARACTERS)
        whole = [*run.window, *added]
        run.window = clean_json(whole[-keep:], "The window", limit=limits.WORKING_CHARACTERS)
        if summary is not None:
            run.summary = clean_text(summary, "The summary", limit=limits.RECORD_CHARACTERS)
        events.STATE_CHANGED.record(actor, run.id, part="window")
    return whole[:-keep]


def save_checkpoint(actor: Actor, run_id: str, data: bytes, label: str = "") -> Checkpoint:
    if len(data) > limits.CHECKPOINT_BYTES:
        raise TooLarge(f"A checkpoint has at most {limits.CHECKPOINT_BYTES // limits.MIB} MiB.")
    label = clean_text(label, "A label", limit=limits.NAME_CHARACTERS)
    with open_run(actor, run_id) as run:
        checkpoint = run.checkpoints.create(data=data, label=label)
        events.CHECKPOINTED.record(actor, run.id, checkpoint=checkpoint.id)
    return checkpoint


def hand_over(actor: Actor, run_id: str, agent_name: str) -> Run:
    """Let another agent resume from this run's checkpoints."""
    with open_run(actor, run_id) as run:
        run.handed_to = agent_called(actor.workspace.agents.all(), agent_name)
        if run.handed_to is None:
            raise NotFound(f"There is no agent named {agent_name[:120]!r}.")
        events.HANDED_OVER.record(actor, run.id, agent=run.handed_to.id)
    return run


def end_run(actor: Actor, run_id: str) -> Run:
    with open_run(actor, run_id) as run:
        _end(actor, run)
    return run


def end_idle_runs() -> None:
    idle = Run.objects.filter(ended_at=None, active_at__lt=timezone.now() - IDLE_FOR)
    while idle.exists():
        with transaction.atomic():
            # Waiting for one while holding others could deadlock with an erasure.
            free = idle.select_for_update(of=["self"], no_key=True, skip_locked=True)
            if not (batch := free.select_related("workspace").order_by("active_at")[:200]):
                return
            for run in batch:
                _end(Actor.system(run.workspace), run)
                run.save(update_fields=["ended_at", "scratchpad"])


def _end(actor: Actor, run: Run) -> None:
    run.ended_at, run.scratchpad = timezone.now(), {}
    events.ENDED.record(actor, run.id)
