"""Going on with words alone when the embedder fails."""

import logging
from collections.abc import Callable
from typing import TypeVar

from memory.text.embeddings.base import Embedder

logger = logging.getLogger(__name__)

Result = TypeVar("Result")


def or_on_words(
    work: Callable[[Embedder | None], Result], embedder: Embedder | None
) -> tuple[Result, Embedder | None]:
    """The result of the work, and the embedder if that was used."""
    if embedder is not None:
        try:
            return work(embedder), embedder
        except Exception as error:
            # The type alone, since a model's error may quote the text that it was given.
            logger.warning("The embedder failed with %s.", type(error).__name__)
    return work(None), None
