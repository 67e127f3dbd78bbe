"""An OpenAI-compatible embeddings endpoint."""

import json
import threading
from collections.abc import Sequence
from concurrent.futures import Future
from copy import copy
from http.client import HTTPException
from typing import Any, Self
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

import numpy as np

from memory.limits import MIB
from memory.text.embeddings.base import EmbedderUnavailable, TextsRefused, Vectors, unit_rows
from memory.text.embeddings.breaker import Breaker

#: A request gets this long, and a second more for each so many characters.
PATIENCE_SECONDS, _CHARACTERS_A_SECOND = 10, 2_000
# The most that Hugging Face's TEI takes by default.
_BATCH = 32
_PROBE = ["ready"]
#: These say nothing of the texts that were sent.
_ABOUT_THE_SERVICE = (401, 403, 404, 408, 429, 502, 503, 504)
_REPLY_BYTES = 32 * MIB
# Endpoints refuse a text past their model's context, so a long one is sent in parts.
_PART_CHARACTERS = 2_000


class _NoRedirects(HTTPRedirectHandler):
    """Memory and the API key go only where the admin said."""

    def redirect_request(self, *args: Any, **kwargs: Any) -> None:
        return None


class _Failed(EmbedderUnavailable):
    """One request failed, and the fault may lie with its texts."""


class _Rejected(_Failed):
    """With a 4xx, so the same request would be again."""


class _Late(_Failed):
    pass


class EndpointEmbedder:
    def __init__(self, spec: str, api_key: str) -> None:
        try:
            address = urlsplit(spec)
        except ValueError:
            raise EmbedderUnavailable("The embedding endpoint is no valid URL.") from None
        if "@" in address.netloc:
            raise EmbedderUnavailable("Give the endpoint's key as an API key, not in its URL.")
        path = address.path.rstrip("/").removesuffix("/embeddings") + "/embeddings"
        self._url = address._replace(path=path, fragment="").geturl()
        self._model = address.fragment
        self._headers = {"Content-Type": "application/json"}
        if api_key.strip():
            self._headers["Authorization"] = f"Bearer {api_key.strip()}"
        # The name is shown to agents, so it leaves out the query, which may hold a key.
        self.name = self._model or address.netloc
        self._batch = _BATCH
        self._seconds: float | None = None
        self.breaker = Breaker(lambda: self._ask(_PROBE), moment=1)
        self._width = self._ask(_PROBE).shape[1]

    def hurried(self, seconds: float) -> Self:
        """The same, for callers who can wait only so long. It has a breaker of its own."""
        other = copy(self)
        other._seconds = seconds
        other.breaker = Breaker(lambda: other._ask(_PROBE), moment=seconds / 10)
        return other

    def embed(self, texts: Sequence[str]) -> Vectors:
        parts = [
            (row, text[start : start + _PART_CHARACTERS] or " ")
            for row, text in enumerate(texts)
            for start in range(0, len(text) or 1, _PART_CHARACTERS)
        ]
        vectors, refused = np.zeros((len(texts), self._width), dtype=np.float32), set()
        while parts:
            if fault := self.breaker.fault():
                raise EmbedderUnavailable(fault)
            size = self._batch
            batch, parts = parts[:size], parts[size:]
            try:
                answers = self._each([part for _, part in batch])
            except EmbedderUnavailable as reason:
                self.breaker.trip(str(reason))
                raise
            for (row, part), answer in zip(batch, answers, strict=True):
                if answer is None:
                    refused.add(row)
                else:
                    vectors[row] += answer * len(part)
        if refused:
            raise TextsRefused(refused, unit_rows(vectors))
        return unit_rows(vectors)

    def _each(self, texts: list[str], *, may_repeat: bool = True) -> list[Vectors | None]:
        """None for a text that fails twice by itself while the endpoint answers others.

        No status tells a bad text from a batch that is too large, so a batch that fails is halved.
        """
        try:
            vectors = self._ask(texts)
        except _Failed as failure:
            if isinstance(failure, _Late) and self._seconds:
                raise
            self._ask(_PROBE, PATIENCE_SECONDS / 5 if isinstance(failure, _Late) else None)
            if len(texts) == 1:
                return self._each(texts, may_repeat=False) if may_repeat else [None]
            half = (len(texts) + 1) // 2
            answers = self._each(texts[:half]) + self._each(texts[half:])
            if isinstance(failure, _Rejected) and all(each is not None for each in answers):
                self._batch = min(self._batch, half)
            return answers
        if vectors.shape[1] != self._width:
            raise EmbedderUnavailable("The embedding endpoint changed its vectors' length.")
        return list(vectors)

    def _ask(self, texts: list[str], seconds: float | None = None) -> Vectors:
        usual = self._seconds or PATIENCE_SECONDS + sum(map(len, texts)) / _CHARACTERS_A_SECOND
        body = {"input": texts} | ({"model": self._model} if self._model else {})
        reply = self._post_within(seconds or usual, body)
        try:
            items = sorted(json.loads(reply)["data"], key=lambda item: item.get("index", 0))
            vectors = np.array([item["embedding"] for item in items], dtype=np.float32)
        except (ValueError, LookupError, TypeError, AttributeError):
            raise _Failed("The endpoint's reply holds no embeddings.") from None
        is_one_each = vectors.ndim == 2 and len(vectors) == len(texts)
        if not (is_one_each and np.isfinite(vectors).all() and vectors.any(axis=1).all()):
            raise _Failed("The endpoint did not give one usable vector for each text.")
        return unit_rows(vectors)

    def _post_within(self, seconds: float, body: object) -> bytes:
        """In a thread, since a socket's time-out bounds neither a name's lookup nor a trickle."""
        reply: Future[bytes] = Future()

        def post() -> None:
            try:
                reply.set_result(self._post(body, seconds + 1))
            except Exception as error:
                reply.set_exception(error)

        threading.Thread(target=post, name="embedder-call", daemon=True).start()
        try:
            return reply.result(seconds)
        except TimeoutError:
            raise _Late(f"The embedding endpoint did not answer within {seconds:.2g} s.") from None

    def _post(self, body: object, seconds: float) -> bytes:
        request = Request(self._url, json.dumps(body).encode(), self._headers)
        try:
            with build_opener(_NoRedirects).open(request, timeout=seconds) as response:
                return bytes(response.read(_REPLY_BYTES))
        except HTTPError as error:
            error.close()
            said = f"The embedding endpoint answered {error.code}."
            if error.code in _ABOUT_THE_SERVICE:
                raise EmbedderUnavailable(said) from None
            raise (_Rejected if error.code < 500 else _Failed)(said) from None
        except OSError as error:
            raise EmbedderUnavailable(f"The embedding endpoint is out of reach: {error}") from None
        except (HTTPException, ValueError) as error:  # their messages can quote the key
            reason = type(error).__name__
            raise EmbedderUnavailable(f"The embedding request failed ({reason}).") from None
