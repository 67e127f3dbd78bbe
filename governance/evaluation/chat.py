"""Asking an OpenAI-compatible endpoint for one message."""

import json
from typing import Any
from urllib.parse import urlsplit

from pydantic import BaseModel, Field, ValidationError

from governance.evaluation.models import Endpoint
from memory.web import outbound
from memory.web.outbound import CallFailed
from memory.web.sealing import unseal

ANSWER_TOKENS = 512
#: A reasoning model's thoughts count against its limit.
REASONING_TOKENS = 8_192
_ROUTE = "/chat/completions"


class Function(BaseModel):
    name: str
    arguments: str


class ToolCall(BaseModel):
    id: str = ""
    type: str = "function"
    function: Function


class Message(BaseModel):
    content: str | None = None
    tool_calls: list[ToolCall] | None = None


class _Choice(BaseModel):
    message: Message


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)


def ask(endpoint: Endpoint, messages: list[dict[str, Any]], **options: Any) -> Message:
    body = {"model": endpoint.model, "messages": messages} | options
    try:
        reply = _post(endpoint, body | {"temperature": 0, "max_tokens": ANSWER_TOKENS})
    except CallFailed as failure:
        if failure.status != 400:
            raise
        # Reasoning models refuse both of those settings.
        reply = _post(endpoint, body | {"max_completion_tokens": REASONING_TOKENS})
    try:
        return _Completion.model_validate_json(reply).choices[0].message
    except ValidationError:
        raise CallFailed("Its reply is no chat completion.") from None


def _post(endpoint: Endpoint, body: dict[str, Any]) -> bytes:
    parts = urlsplit(endpoint.url)
    url = parts._replace(path=parts.path.rstrip("/").removesuffix(_ROUTE) + _ROUTE).geturl()
    key = unseal(endpoint.sealed_secret)
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    return outbound.post(url, json.dumps(body).encode(), headers, seconds=endpoint.seconds)
