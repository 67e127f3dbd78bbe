"""A circuit breaker: once a service has failed, callers stop waiting for it."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress

from memory.text.embeddings.base import EmbedderUnavailable

REST_SECONDS = 2


class Breaker:
    """``probe`` tries the service, in a thread of its own, so that no caller has to."""

    def __init__(self, probe: Callable[[], object], moment: float) -> None:
        self._probe, self._moment = probe, moment
        self._lock = threading.Lock()
        self._fault, self._rests_until, self._is_probing = "", 0.0, False

    def trip(self, fault: str) -> None:
        self._fault, self._rests_until = fault, time.monotonic() + REST_SECONDS

    def fault(self) -> str:
        """Why it is not to be called, or nothing. Whoever starts a probe waits a moment."""
        with self._lock:
            if not self._fault or self._is_probing or time.monotonic() < self._rests_until:
                return self._fault
            self._is_probing = True
        probing = threading.Thread(target=self._try, name="embedder-probe", daemon=True)
        probing.start()
        probing.join(self._moment)
        return self._fault

    def _try(self) -> None:
        try:
            with suppress(EmbedderUnavailable):
                self._probe()
                self._fault = ""
        finally:
            self._rests_until, self._is_probing = time.monotonic() + REST_SECONDS, False
