"""What can be run. Each app registers its work in its ``tasks`` module."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import TypeVar

Handler = TypeVar("Handler", bound=Callable[..., None])


class NotYet(Exception):
    """The job must wait for something outside. The message is logged, so it quotes no memory."""


class AskedToWait(NotYet):
    """Another server said when to come back. Waiting after some progress is no failed attempt."""

    def __init__(self, seconds: float, *, has_progressed: bool = False) -> None:
        super().__init__(f"It was asked to wait {seconds:.0f} s.")
        self.seconds, self.has_progressed = seconds, has_progressed


class ServiceDown(NotYet):
    """An outside service is out of order. That is not the job's failure, so it costs no attempt."""

    def __init__(self, why: str, *, longest_pause: float = 30) -> None:
        super().__init__(why)
        self.longest_pause = longest_pause


class Service(StrEnum):
    """What work can be kept waiting by. Each has threads of its own, and can hold no others."""

    ARCHIVE = "archive"
    #: A bulk approval, which may ask the judge, the runner and the embedder.
    BATCH = "batch"
    EMBEDDER = "embedder"
    FORGE = "forge"
    #: The embedder again, so that checks do not wait behind a backlog of records.
    INDEXING = "indexing"
    JUDGE = "judge"
    MAIL = "mail"
    REFLECTION = "reflection"
    RUNNER = "runner"
    TELEMETRY = "telemetry"
    WEBHOOK = "webhook"


#: A service, or a function of the job's ids that gives one, or None if they need none.
Calls = Service | Callable[..., Service | None] | None


@dataclass(frozen=True)
class JobType:
    run: Callable[..., None]
    give_up: Callable[..., None] | None
    calls: Calls = None
    one_at_a_time: bool = False


@dataclass(frozen=True)
class Routine:
    run: Callable[[], None]
    seconds: float
    calls: Calls = None


JOB_TYPES: dict[str, JobType] = {}
ROUTINES: dict[str, Routine] = {}


def service_of(work: JobType | Routine, *ids: str) -> Service | None:
    return work.calls(*ids) if callable(work.calls) else work.calls


def job(
    name: str,
    *,
    give_up: Callable[..., None] | None = None,
    calls: Calls = None,
    one_at_a_time: bool = False,
) -> Callable[[Handler], Handler]:
    """Register work that takes ids and may be run twice without harm.

    If it keeps failing, ``give_up`` is called with the same ids; with none, it is tried for ever.
    ``calls`` names the outside service that it waits for, on whose threads it then runs.
    ``one_at_a_time`` is for heavy work, which could otherwise take all of a worker's threads.
    """

    def register(handler: Handler) -> Handler:
        JOB_TYPES[name] = JobType(handler, give_up, calls, one_at_a_time)
        return handler

    return register


def routine(name: str, *, seconds: float, calls: Calls = None) -> Callable[[Handler], Handler]:
    """Register work for Celery beat. Several workers may run it at once."""

    def register(handler: Handler) -> Handler:
        ROUTINES[name] = Routine(handler, seconds, calls)
        return handler

    return register
