"""Checks of the settings, the disk and the servers that they name."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from smtplib import SMTPAuthenticationError
from urllib.parse import urlsplit

from django.conf import settings
from django.core.mail import get_connection

from memory import limits
from memory.text import embeddings
from mnemogate.operations.doctor.findings import Finding, failed, ok, warning
from mnemogate.runtime import heartbeat, probes

LEAST_FREE_BYTES = 100 * limits.MIB
AMPLE_FREE_BYTES = 1024 * limits.MIB
LONGEST_SILENCE_SECONDS = 60
_SHORTEST_KEY = 50
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


def configuration() -> Iterator[Finding]:
    if len(settings.SECRET_KEY) < _SHORTEST_KEY:
        yield warning(
            f"MNEMOGATE_SECRET_KEY has under {_SHORTEST_KEY} characters.",
            "Rotate to one from `openssl rand -hex 32`, as docs/how-to/deploy.md describes.",
        )
    if settings.SECRET_KEY_FALLBACKS:
        yield warning(
            "Old secret keys are still accepted.",
            "Run `mnemogate rekey`, then unset MNEMOGATE_OLD_SECRET_KEYS.",
        )
    if not settings.USES_TLS and urlsplit(settings.BASE_URL).hostname not in _LOOPBACK:
        yield warning(
            "Keys, passwords and memory cross the network unencrypted.",
            "Put a proxy that ends TLS in front, and set MNEMOGATE_URL to its https address.",
        )
    if settings.USES_TLS and not settings.PROXIES:
        yield warning(
            "The address is https, but no proxy is trusted, so all clients count as one.",
            "Set MNEMOGATE_PROXIES to the number of proxies in front.",
        )
    if settings.REDIS_URL and not settings.DATABASE_URL:
        yield warning("Redis is used with SQLite.", "Set DATABASE_URL too, or unset REDIS_URL.")


def data_folder() -> Iterator[Finding]:
    folder: Path = settings.DATA_FOLDER
    try:
        with tempfile.TemporaryFile(dir=folder) as file:
            file.write(b"probe")
    except OSError as error:
        yield failed(
            f"{folder} cannot be written ({error.strerror}).",
            "Give it to this user, and mount it writable with room to spare.",
        )
    if shut := [path.name for path in folder.iterdir() if not os.access(path, os.R_OK | os.W_OK)]:
        yield failed(
            f"This user cannot read and write {', '.join(sorted(shut))} in {folder}.",
            "Run every command as one user, and give that user the files with `chown -R`.",
        )
    if sys.platform != "win32":
        for path in (folder, *folder.glob("*-key"), *folder.glob("*.sqlite3")):
            if path.stat().st_mode & 0o077:
                yield warning(f"Other users have access to {path}.", f"Run `chmod go= {path}`.")


def disk() -> Iterator[Finding]:
    free = shutil.disk_usage(settings.DATA_FOLDER).free
    database = sum(path.stat().st_size for path in settings.DATA_FOLDER.glob("*.sqlite3"))
    detail = f"{free // limits.MIB:,} MiB are free for the data folder."
    if free < LEAST_FREE_BYTES:
        yield failed(detail, "Free some space. On a full disk, writes are answered with 503.")
    elif free < max(AMPLE_FREE_BYTES, 2 * database):
        yield warning(detail, "Free some space. A purge needs room for a copy of the database.")
    else:
        yield ok(detail)


def broker() -> Iterator[Finding]:
    if not settings.REDIS_URL:
        yield ok("REDIS_URL is not set, so jobs run inside the server.")
    elif fault := probes.broker_fault():
        yield failed(
            f"Redis cannot be used: {fault}",
            "Start it, or correct REDIS_URL. Jobs wait in the database meanwhile.",
        )


def workers() -> Iterator[Finding]:
    silence = heartbeat.seconds_since_work()
    if silence is None or silence > LONGEST_SILENCE_SECONDS:
        since = "yet" if silence is None else f"for {silence:,.0f} s"
        yield failed(
            f"No worker has run anything {since}, so proposals are not checked.",
            "Start `mnemogate worker` on this data folder, and with --no-beat `mnemogate beat` too."
            if settings.REDIS_URL
            else "Start `mnemogate serve`.",
        )


def embedder() -> Iterator[Finding]:
    if settings.EMBEDDER == "none":
        yield ok("It is switched off. Search and drift work on words alone.")
        return
    try:
        model = embeddings.load(settings.EMBEDDER, api_key=settings.EMBEDDER_KEY)
    except embeddings.EmbedderUnavailable as reason:
        yield warning(
            f"Search and drift work on words alone: {reason}",
            "Set MNEMOGATE_EMBEDDER to a model's folder, an endpoint, or none.",
        )
    else:
        yield ok(f"{model.name} works.")


def mail() -> Iterator[Finding]:
    """It connects and signs in, and sends nothing."""
    if not settings.SENDS_MAIL:
        yield ok("MNEMOGATE_SMTP is not set, so no mail is sent.")
        return
    try:
        with get_connection():
            pass
    except SMTPAuthenticationError:
        yield failed("The mail server refuses the user or password.", "Correct MNEMOGATE_SMTP.")
    except OSError as error:
        yield failed(
            f"{settings.EMAIL_HOST}:{settings.EMAIL_PORT} cannot be used "
            f"({error.strerror or type(error).__name__}).",
            "Start the mail server, or correct the scheme, host and port of MNEMOGATE_SMTP.",
        )
