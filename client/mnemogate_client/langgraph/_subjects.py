from collections.abc import Mapping
from contextlib import suppress
from copy import copy
from typing import Self

from langchain_core.runnables import RunnableConfig
from langgraph.config import get_config
from langgraph.runtime import Runtime

from mnemogate_client.clients import Client
from mnemogate_client.errors import MnemogateError


class SubjectBound:
    """The subject comes from your code or the graph's context or config, and never from a model."""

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
        found = given(self.subject_key, config)
        if found is None:
            # Falling back to no subject would put one person's words before everyone.
            raise MnemogateError(
                f"There is no {self.subject_key!r} in the graph's context, or in its config under "
                "'configurable'. Add it, or use for_subject()."
            )
        return found


def given(key: str, config: RunnableConfig | None = None) -> str | None:
    """From this config, or else from that of the running graph, if there is one."""
    found = given_in(key, config or {})
    if found is None:
        with suppress(RuntimeError):
            return given_in(key, get_config())
    return found


def given_in(key: str, config: RunnableConfig) -> str | None:
    """Under ``configurable``, or in the ``context=`` that LangGraph carries there."""
    configurable = config.get("configurable", {})
    contexts = [each.context for each in configurable.values() if isinstance(each, Runtime)]
    values = (
        each.get(key) if isinstance(each, Mapping) else getattr(each, key, None)
        for each in [configurable, *contexts]
    )
    found = {str(each) for each in values if each is not None}
    if len(found) > 1:
        raise MnemogateError(f"The graph's context and its config differ on {key!r}.")
    return next(iter(found), None)
