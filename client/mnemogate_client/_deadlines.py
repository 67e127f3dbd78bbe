"""A blocking request that ends on time.

httpx limits each read, so a server that drips its answer could hold a caller for ever, and nothing
limits looking up a name. So the request is made in a thread, which the caller can leave behind.
"""

import contextvars
import threading
import time
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any

import httpx


def too_late() -> httpx.TimeoutException:
    return httpx.TimeoutException("its time was up")


def exchange(
    http: httpx.Client, arguments: dict[str, Any], deadline: float, stop: Future[Any]
) -> httpx.Response:
    """It also gives up as soon as ``stop`` is done."""
    left = deadline - time.monotonic()
    if left <= 0 or stop.done():
        raise too_late()
    answer: Future[httpx.Response] = Future()

    def ask() -> None:
        try:
            answer.set_result(_read(http, arguments, deadline, left))
        except BaseException as error:
            answer.set_exception(error)

    try:
        run = contextvars.copy_context().run
        threading.Thread(target=run, args=[ask], name="mnemogate-call", daemon=True).start()
    except RuntimeError:
        # Python is exiting, and starts no more threads.
        ask()
    wait([answer, stop], left, FIRST_COMPLETED)
    if not answer.done():
        raise too_late()
    return answer.result()


def _read(
    http: httpx.Client, arguments: dict[str, Any], deadline: float, left: float
) -> httpx.Response:
    """It watches the time too, so that a thread that was left behind soon ends."""
    limits = {name: min(own or left, left) for name, own in http.timeout.as_dict().items()}
    with http.stream(**arguments, timeout=httpx.Timeout(**limits)) as response:
        content = bytearray()
        for chunk in response.iter_bytes():
            if time.monotonic() > deadline:
                raise too_late()
            content += chunk
    # The content has been decoded.
    response.headers.pop("Content-Encoding", None)
    return httpx.Response(response.status_code, headers=response.headers, content=bytes(content))
