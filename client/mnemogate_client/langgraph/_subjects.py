from contextlib import suppress
from copy import copy
from typing import Self

from langchain_core.runnables import RunnableConfig
from langgraph.config import get_config

from mnemogate_client.clients import Client
from mnemogate_client.errors import MnemogateError


class SubjectBound:
    """The subject comes from your code or the graph's config, and never from a model."""

    def _bind(self, client: Client, subject: str | None, subject_key: str | None) -> None:
        if subject is not None and subject_key is not None:
            raise ValueError("Give subject or subject_key, and not both.")
        client.require_agent()
        self.client, self.subject, self.subject_key = client, subject, subject_key

    def for_subject(self, subject: str | None) -> Self:
        """The same, for one subject. Use it outside a graph, where there is no config."""
        bound = copy(self)
        bound.subject, bound.subject_key = subject, None
        return bound

    def _subject_in(self, config: RunnableConfig | None = None) -> str | None:
        if self.subject_key is None:
            return self.subject
        found = (config or {}).get("configurable", {}).get(self.subject_key)
        if found is None:
            with suppress(RuntimeError):
                found = get_config().get("configurable", {}).get(self.subject_key)
        if found is None:
            # Falling back to no subject would put one person's words before everyone.
            raise MnemogateError(
                f"The config has no {self.subject_key!r} under 'configurable'. "
                "Add it, or use for_subject()."
            )
        return str(found)
