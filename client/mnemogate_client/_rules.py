"""The approved text that the server last gave, for when it cannot be asked. None is a subject's."""

import hmac
import json
import logging
import os
import tempfile
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal

from mnemogate_client.replies import Document, ServedDocument

logger = logging.getLogger("mnemogate_client")

Name = Literal["system", "documents"]
Seen = Document | ServedDocument

#: Text that has not changed is written again only this often, to note that it is still current.
_SAVE_SECONDS = 60
_CLOCK_SLACK_SECONDS = 60


class KeptRules:
    """A run's text and the list of documents. News of a change in one puts the other out of date.

    ``asked_at`` is when a request left, so that a slow answer never undoes a later one.
    """

    def __init__(self, key: str, max_age: float, file: str | os.PathLike[str] | None) -> None:
        self._key, self._max_age = key.encode(), max_age
        self._file = None if file is None else Path(file).expanduser().absolute()
        self._forgotten_at = self._saved_at = 0.0
        self._asked_at: dict[str, float] = {}
        self._is_unwritable = False
        self.lock = threading.Lock()
        #: Those that were dropped as out of date, and should be read again.
        self.wanted: set[Name] = set()
        #: By id, each document that is no subject's, as an answer last showed it.
        self._seen: dict[str, Seen] = {}
        #: By name, the time of day at which it was read, and the value.
        self._kept: dict[str, tuple[float, Any]] = self._load()

    def get(self, name: Name) -> Any:
        """None if there is none, or it is too old."""
        at, value = self._kept.get(name, (0, None))
        return value if self._is_fresh(at) else None

    def learn(self, name: Name, value: object, documents: Iterable[Seen], asked_at: float) -> None:
        shown = {each.id: each for each in documents}
        is_news = value != self.get(name) and name not in self.wanted
        if is_news or any(map(self._has_moved, shown.values())):
            self._outdate("documents" if name == "system" else "system", asked_at)
        self._seen = self._seen | shown
        self.wanted.discard(name)
        self.keep(name, value, asked_at)

    def notice(self, name: str, found: Document | None, asked_at: float) -> None:
        """One document was asked for by itself. None if the server has no such one."""
        seen = self._seen
        if found is None:
            self._seen = {id: each for id, each in seen.items() if name not in (id, each.name)}
        if self._has_moved(found) if found else len(self._seen) < len(seen):
            self._outdate("system", asked_at)
            self._outdate("documents", asked_at)

    def _has_moved(self, document: Seen) -> bool:
        return document.version > self._seen.get(document.id, document).version

    def _outdate(self, name: Name, asked_at: float) -> None:
        if self.get(name) is not None:
            self.keep(name, None, asked_at)
            self.wanted.add(name)

    def keep(self, name: Name, value: object, asked_at: float) -> None:
        with self.lock:
            if asked_at < max(self._forgotten_at, self._asked_at.get(name, 0)):
                return
            is_new = value != self.get(name)
            self._asked_at[name], self._kept[name] = asked_at, (time.time(), value)
            if is_new or asked_at - self._saved_at > min(_SAVE_SECONDS, self._max_age / 10):
                self._saved_at = asked_at
                self._save()

    def forget(self) -> None:
        with self.lock:
            self._forgotten_at, self._kept = time.monotonic(), {}
            self.wanted.clear()
            self._remove()

    def _is_fresh(self, at: float) -> bool:
        return -_CLOCK_SLACK_SECONDS <= time.time() - at <= self._max_age

    def _seal(self, content: bytes) -> bytes:
        """Whoever can write the file, but lacks the key, cannot put rules in it."""
        return hmac.digest(self._key, b"mnemogate rules 1\n" + content, "sha256").hex().encode()

    def _load(self) -> dict[str, tuple[float, Any]]:
        if self._file is None:
            return {}
        try:
            seal, _, content = self._file.read_bytes().partition(b"\n")
        except FileNotFoundError:
            return {}
        except OSError as error:
            logger.warning("The rules in %s are ignored: %s.", self._file, error.strerror)
            return {}
        if not hmac.compare_digest(seal, self._seal(content)):
            logger.warning("The rules in %s are ignored: damaged, or another key's.", self._file)
            return {}
        return {name: (at, value) for name, (at, value) in json.loads(content).items()}

    def _save(self) -> None:
        if self._file is None:
            return
        fresh = {name: each for name, each in self._kept.items() if self._is_fresh(each[0])}
        content = json.dumps(fresh).encode()
        try:
            self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            # Its mode is 600.
            handle, draft = tempfile.mkstemp(dir=self._file.parent, prefix=".mnemogate-")
            try:
                with os.fdopen(handle, "wb") as file:
                    file.write(self._seal(content) + b"\n" + content)
                Path(draft).replace(self._file)
            finally:
                Path(draft).unlink(missing_ok=True)
        except OSError as error:
            if not self._is_unwritable:
                logger.warning("The rules cannot be kept in %s: %s.", self._file, error.strerror)
                # What it holds may have been revoked since.
                self._remove()
            self._is_unwritable = True
        else:
            self._is_unwritable = False

    def _remove(self) -> None:
        try:
            with suppress(FileNotFoundError, NotADirectoryError):
                if self._file:
                    self._file.unlink()
        except OSError as error:
            logger.error("Delete %s, whose rules are out of date: %s.", self._file, error.strerror)
