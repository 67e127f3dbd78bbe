"""This process's embedder. It loads in the background, and all works on words alone without it."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings

from memory.text import embeddings
from memory.text.embeddings import Embedder

logger = logging.getLogger(__name__)

PATIENCE_SECONDS = 20
RETRY_SECONDS = 600


class _Loading(threading.Thread):
    def __init__(self) -> None:
        super().__init__(name="embedder", daemon=True)
        self.began = time.monotonic()
        self.embedder: Embedder | None = None

    @property
    def age(self) -> float:
        return time.monotonic() - self.began

    @property
    def worth_retrying(self) -> bool:
        return self.embedder is None and not self.is_alive() and self.age > RETRY_SECONDS

    def run(self) -> None:
        try:
            self.embedder = embeddings.load(settings.EMBEDDER, api_key=settings.EMBEDDER_KEY)
        except embeddings.EmbedderUnavailable as reason:
            logger.warning("Working on words alone, with no embedder: %s", reason)


_loadings: dict[str, _Loading] = {}
_lock = threading.Lock()


def current(*, wait: bool = True) -> Embedder | None:
    """The embedder, if there is one. A download that hangs holds up only the first callers."""
    if settings.EMBEDDER == "none":
        return None
    with _lock:
        loading = _loadings.get(settings.EMBEDDER)
        if loading is None or loading.worth_retrying:
            loading = _loadings[settings.EMBEDDER] = _Loading()
            loading.start()
    if wait:
        loading.join(max(0, PATIENCE_SECONDS - loading.age))
    return loading.embedder


@contextmanager
def switched_off() -> Iterator[None]:
    """For a command that should not wait for a download."""
    chosen, settings.EMBEDDER = settings.EMBEDDER, "none"
    try:
        yield
    finally:
        settings.EMBEDDER = chosen
