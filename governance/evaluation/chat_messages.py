"""What is put to a language model and what comes back, whoever provides it."""

from dataclasses import dataclass
from typing import Any, Literal

ANSWER_TOKENS = 1_024


@dataclass(frozen=True, kw_only=True)
class Message:
    text: str
    #: The JSON of each call of the tool.
    tool_arguments: list[str]
    finish_reason: str | None
    tokens: int
    #: The library's own form of it.
    whole: Any


@dataclass(frozen=True, kw_only=True)
class Question:
    system: str
    user: str
    tokens: int = ANSWER_TOKENS
    #: At temperature 0, which reasoning models refuse.
    is_greedy: bool = True
    #: The arguments of a ``ToolDefinition``.
    tool: dict[str, Any] | None = None
    #: An earlier answer to this question, whose tool calls are reported as done.
    after: Message | None = None
    schema: dict[str, Any] | None = None
    #: Whether the provider is to enforce the schema, only that it is JSON, or nothing.
    mode: Literal["native", "prompted", "text"] = "text"
