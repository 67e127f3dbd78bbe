"""What can be run. Each app registers its work in its ``tasks`` module."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

Handler = TypeVar("Handler", bound=Callable[..., None])


class NotYet(Exception):
    """The job must wait for something outside. The message is logged, so it quotes no memory."""


class AskedToWait(NotYet):
    """Another server said when to come back. Waiting after some progress is no failed attempt."""

    def __init__(self, seconds: float, *, has_progressed: bool = False) -> None:
        super().__init__(f"It was asked to wait {seconds:.0f} s.")
        self.seconds, self.has_progressed = seconds, has_progressed


@dataclass(frozen=True)
class JobType:
    run: Callable[..., None]
    give_up: Callable[..., None] | None
    is_long: Callable[..., bool] | None = None
    one_at_a_time: bool = False


@dataclass(frozen=True)
class Routine:
    run: Callable[[], None]
    seconds: float


JOB_TYPES: dict[str, JobType] = {}
ROUTINES: dict[str, Routine] = {}


def job(
    name: str,
    *,
    give_up: Callable[..., None] | None = None,
    is_long: Callable[..., bool] | None = None,
    one_at_a_time: bool = False,
) -> Callable[[Handler], Handler]:
    """Register work that takes ids and may be run twice without harm.

    If it keeps failing, ``give_up`` is called with the same ids; with none, it is tried for ever.
    ``is_long`` says of the ids whether the work waits on other servers. Few such run at once.
    ``one_at_a_time`` is for heavy work, which could otherwise take all of a worker's threads.
    """

    def register(handler: Handler) -> Handler:
        JOB_TYPES[name] = JobType(handler, give_up, is_long, one_at_a_time)
        return handler

    return register


def routine(name: str, *, seconds: float) -> Callable[[Handler], Handler]:
    """Register work for Celery beat. Several workers may run it at once."""

    def register(handler: Handler) -> Handler:
        ROUTINES[name] = Routine(handler, seconds)
        return handler

    return register
