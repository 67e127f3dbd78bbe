"""Checking with the embedder, and owning up to it when that could not be done."""

from collections.abc import Callable
from dataclasses import replace

from governance.verifiers.base import Report
from memory.text.embeddings import Embedder, EmbedderUnavailable, TextsRefused


def or_errored(verify: Callable[[Embedder | None], Report], embedder: Embedder | None) -> Report:
    """What words alone find still stands, but the check has not passed."""
    try:
        return verify(embedder)
    except TextsRefused:
        return replace(
            verify(None), error="The embedder refuses a line, so it went by words alone."
        )
    except EmbedderUnavailable:
        why = "The embedder failed, so it went by words alone. It runs again by itself."
        return replace(verify(None), error=why, is_outage=True)
    except Exception as error:
        # The type alone, since a model's error may quote the text that it was given.
        why = f"The embedder failed with {type(error).__name__}, so it went by words alone."
        return replace(verify(None), error=why)
