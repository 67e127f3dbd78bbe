"""An OpenAI-compatible embeddings endpoint."""

import json
from collections.abc import Sequence
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

import numpy as np

from memory.limits import MIB
from memory.text.embeddings.base import EmbedderUnavailable, Vectors, unit_rows

_BATCH = 64
_TIMEOUT_SECONDS = 30
_REPLY_BYTES = 32 * MIB
# Endpoints refuse a text past their model's context, so a long one is sent in parts.
_PART_CHARACTERS = 2_000


class _NoRedirects(HTTPRedirectHandler):
    """Memory and the API key go only where the admin said."""

    def redirect_request(self, *args: Any, **kwargs: Any) -> None:
        return None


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
        self._width = self._ask(["ready"]).shape[1]

    def embed(self, texts: Sequence[str]) -> Vectors:
        parts = [
            (row, text[start : start + _PART_CHARACTERS] or " ")
            for row, text in enumerate(texts)
            for start in range(0, len(text) or 1, _PART_CHARACTERS)
        ]
        vectors = np.zeros((len(texts), self._width), dtype=np.float32)
        for first in range(0, len(parts), _BATCH):
            batch = parts[first : first + _BATCH]
            answers = self._ask([part for _, part in batch])
            if answers.shape[1] != self._width:
                raise EmbedderUnavailable("The embedding endpoint changed its vectors' length.")
            for (row, part), answer in zip(batch, answers, strict=True):
                vectors[row] += answer * len(part)
        return unit_rows(vectors)

    def _ask(self, texts: list[str]) -> Vectors:
        reply = self._post({"input": texts} | ({"model": self._model} if self._model else {}))
        try:
            items = sorted(json.loads(reply)["data"], key=lambda item: item.get("index", 0))
            vectors = np.array([item["embedding"] for item in items], dtype=np.float32)
        except (ValueError, LookupError, TypeError, AttributeError):
            raise EmbedderUnavailable("The endpoint's reply holds no embeddings.") from None
        is_one_each = vectors.ndim == 2 and len(vectors) == len(texts)
        if not (is_one_each and np.isfinite(vectors).all() and vectors.any(axis=1).all()):
            raise EmbedderUnavailable("The endpoint did not give one usable vector for each text.")
        return unit_rows(vectors)

    def _post(self, body: object) -> bytes:
        request = Request(self._url, json.dumps(body).encode(), self._headers)
        try:
            with build_opener(_NoRedirects).open(request, timeout=_TIMEOUT_SECONDS) as response:
                return bytes(response.read(_REPLY_BYTES))
        except HTTPError as error:
            error.close()
            raise EmbedderUnavailable(f"The embedding endpoint answered {error.code}.") from None
        except OSError as error:
            raise EmbedderUnavailable(f"The embedding endpoint is out of reach: {error}") from None
        except (HTTPException, ValueError) as error:  # their messages can quote the key
            reason = type(error).__name__
            raise EmbedderUnavailable(f"The embedding request failed ({reason}).") from None
