"""This process's embedder. It loads in the background, and all works on words alone without it."""

import logging
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

from django.conf import settings

from memory.text import embeddings
from memory.text.embeddings import Embedder, EmbedderUnavailable, Vectors
from memory.text.embeddings.endpoint import EndpointEmbedder

logger = logging.getLogger(__name__)

PATIENCE_SECONDS = 20
#: How long after a failure to load it is tried again: a download, and an endpoint.
RETRY_SECONDS, RETRY_ENDPOINT_SECONDS = 600, 2

#: Only a job with a thread of its own may wait long. Every other thread is needed for other work.
_is_patient = ContextVar("is_patient", default=False)


class _Loading(threading.Thread):
    def __init__(self, earlier: "_Loading | None") -> None:
        super().__init__(name="embedder", daemon=True)
        self.spec, self.began = settings.EMBEDDER, time.monotonic()
        self.embedder: Embedder | None = None
        self.hurried: Embedder | None = None
        self.fault: str = earlier.fault if earlier else ""

    @property
    def age(self) -> float:
        return time.monotonic() - self.began

    @property
    def worth_retrying(self) -> bool:
        rest = RETRY_ENDPOINT_SECONDS if embeddings.is_endpoint(self.spec) else RETRY_SECONDS
        return self.embedder is None and not self.is_alive() and self.age > rest

    @property
    def patience(self) -> float:
        if self.fault:
            return 0
        is_hurried = embeddings.is_endpoint(self.spec) and not _is_patient.get()
        return max(0, (settings.EMBEDDER_SECONDS if is_hurried else PATIENCE_SECONDS) - self.age)

    def run(self) -> None:
        try:
            model = embeddings.load(self.spec, api_key=settings.EMBEDDER_KEY)
        except EmbedderUnavailable as reason:
            if str(reason) != self.fault:
                logger.warning("Working on words alone, with no embedder: %s", reason)
            self.fault = str(reason)
            return
        seconds = settings.EMBEDDER_SECONDS
        self.hurried = model.hurried(seconds) if isinstance(model, EndpointEmbedder) else model
        self.embedder, self.fault = model, ""


class _Unreached:
    name = "unreached"

    def embed(self, texts: Sequence[str]) -> Vectors:
        raise EmbedderUnavailable("The embedding endpoint has not answered yet.")


_loadings: dict[str, _Loading] = {}
_lock = threading.Lock()


def current(*, wait: bool = True) -> Embedder | None:
    """The embedder, if there is one. A download that hangs holds up only the first callers."""
    if settings.EMBEDDER == "none":
        return None
    loading = _loading()
    if wait:
        loading.join(loading.patience)
    return loading.embedder if _is_patient.get() else loading.hurried


def expected(*, wait: bool) -> Embedder | None:
    """For a check, to which an endpoint that has yet to answer is one that fails, and not none."""
    if embeddings.is_endpoint(settings.EMBEDDER):
        return current() or _Unreached()
    return current(wait=wait)


def is_failing() -> bool:
    """Whether it is an endpoint that failed when this process last called it."""
    if not embeddings.is_endpoint(settings.EMBEDDER):
        return False
    model = current(wait=False)
    return bool(model.breaker.fault() if isinstance(model, EndpointEmbedder) else _loading().fault)


def is_outside() -> bool:
    """Whether using it can mean waiting for another server."""
    if settings.EMBEDDER == "none":
        return False
    return embeddings.is_endpoint(settings.EMBEDDER) or _loading().is_alive()


def _loading() -> _Loading:
    with _lock:
        loading = _loadings.get(settings.EMBEDDER)
        if loading is None or loading.worth_retrying:
            loading = _loadings[settings.EMBEDDER] = _Loading(loading)
            loading.start()
        return loading


@contextmanager
def patiently() -> Iterator[None]:
    token = _is_patient.set(True)
    try:
        yield
    finally:
        _is_patient.reset(token)


@contextmanager
def switched_off() -> Iterator[None]:
    """For a command that should not wait for a download."""
    chosen, settings.EMBEDDER = settings.EMBEDDER, "none"
    try:
        yield
    finally:
        settings.EMBEDDER = chosen
