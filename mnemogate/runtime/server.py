"""Serving the WSGI application with granian."""

import multiprocessing
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from importlib import import_module
from typing import Any

from django.conf import settings
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from memory.errors import Invalid

#: Each open request has a thread, made on demand, in which it waits for its turn: see admission.py.
CONNECTIONS = 1024
NUDGE_SECONDS = 0.25


def claim_address(host: str, port: int) -> tuple[str, int]:
    """The address to bind. Granian shares a port silently, so find out first if it is taken."""
    try:
        family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        with socket.create_server((str(address[0]), port), family=family) as probe:
            return str(address[0]), probe.getsockname()[1]
    except (OSError, OverflowError) as error:
        raise Invalid(f"Cannot listen on {host}:{port}: {error}. Try another --port.") from None


def serve(address: str, port: int, *, processes: int, when_listening: Callable[[], None]) -> None:
    # A forked child would inherit database connections and half of some threads.
    multiprocessing.set_start_method("spawn", force=True)
    server = Granian(
        "mnemogate.wsgi:application",
        address=address,
        port=port,
        interface=Interfaces.WSGI,
        workers=processes,
        blocking_threads=CONNECTIONS,
        backpressure=CONNECTIONS,
        respawn_failed_workers=True,
        workers_kill_timeout=10,
        websockets=False,
        log_level=LogLevels.error,
        log_dictconfig=settings.LOGGING,
    )
    waiting = (address, port, when_listening)
    threading.Thread(target=_await_answer, args=waiting, name="announce", daemon=True).start()
    _keep_hearing_signals()
    server.serve(target_loader=_load, wrap_loader=False)


def _await_answer(address: str, port: int, then: Callable[[], None]) -> None:
    """Granian's own hook runs before its workers have opened the port."""
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(address, address)
    while True:
        with suppress(OSError, HTTPException), closing(HTTPConnection(host, port, 30)) as own:
            own.request("GET", "/readyz")
            own.getresponse().read()
            break
        time.sleep(0.05)
    then()


def _load() -> Callable[..., Any]:
    threading.Thread(target=_exit_with_parent, name="orphan-watch", daemon=True).start()
    application: Callable[..., Any] = import_module("mnemogate.wsgi").application
    _keep_hearing_signals()
    return application


def _keep_hearing_signals() -> None:
    """Python runs signal handlers only in the main thread, which granian puts to sleep.

    On a busy server another thread may take a SIGTERM, and it would then go unnoticed.
    """
    if sys.platform == "win32":
        return
    main = threading.get_ident()

    def nudge() -> None:
        while True:
            time.sleep(NUDGE_SECONDS)
            signal.pthread_kill(main, signal.SIGURG)

    signal.signal(signal.SIGURG, lambda *_: None)
    threading.Thread(target=nudge, name="nudge", daemon=True).start()


def _exit_with_parent() -> None:
    """If the server is killed outright, its child must not go on holding the port."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
