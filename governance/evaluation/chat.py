"""Asking an OpenAI-compatible endpoint for one message."""

import json
from typing import Any, TypeVar
from urllib.parse import urlsplit

from pydantic import BaseModel, Field, ValidationError

from governance.evaluation.models import Endpoint
from memory.web import outbound
from memory.web.encryption import decrypt
from memory.web.outbound import CallFailed

ANSWER_TOKENS = 512
#: A reasoning model's thoughts count against its limit.
REASONING_TOKENS = 8_192
_ROUTE = "/chat/completions"


Shape = TypeVar("Shape", bound=BaseModel)


class Unfit(CallFailed):
    """The model answered, but not as it was asked to."""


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


def ask(
    endpoint: Endpoint,
    messages: list[dict[str, Any]],
    *,
    tokens: int = ANSWER_TOKENS,
    **options: Any,
) -> Message:
    body = {"model": endpoint.model, "messages": messages} | options
    try:
        reply = _post(endpoint, body | {"temperature": 0, "max_tokens": tokens})
    except CallFailed as failure:
        if failure.status != 400:
            raise
        # Reasoning models refuse both of those settings.
        reply = _post(endpoint, body | {"max_completion_tokens": REASONING_TOKENS})
    try:
        return _Completion.model_validate_json(reply).choices[0].message
    except ValidationError:
        raise CallFailed("Its reply is no chat completion.") from None


def answer(
    endpoint: Endpoint,
    shape: type[Shape],
    task: str,
    data: dict[str, Any],
    *,
    tokens: int = ANSWER_TOKENS,
) -> Shape:
    """An answer of a fixed shape about untrusted data, which is a JSON message of its own."""
    schema = shape.model_json_schema()
    task += f" Answer with one JSON object of this schema, and nothing else: {json.dumps(schema)}"
    # With "<" escaped, the data cannot spell the markers by which a model tells turns apart.
    content = json.dumps(data, ensure_ascii=False).replace("<", "\\u003c")
    message = ask(
        endpoint,
        [{"role": "system", "content": task}, {"role": "user", "content": content}],
        tokens=tokens,
        response_format={
            "type": "json_schema",
            "json_schema": {"name": shape.__name__.lower(), "strict": True, "schema": schema},
        },
    )
    if message.tool_calls:
        raise Unfit("It tried to call a tool, and has none.")
    text = (message.content or "").strip().removeprefix("```json").strip("`")
    try:
        return shape.model_validate(json.loads(text, object_pairs_hook=_once_each))
    except (ValueError, RecursionError):
        raise Unfit("Its answer does not fit the schema.") from None


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) != len(pairs):
        raise ValueError("A key is repeated.")
    return found


def _post(endpoint: Endpoint, body: dict[str, Any]) -> bytes:
    parts = urlsplit(endpoint.url)
    url = parts._replace(path=parts.path.rstrip("/").removesuffix(_ROUTE) + _ROUTE).geturl()
    key = decrypt(endpoint.encrypted_secret)
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    return outbound.post(url, json.dumps(body).encode(), headers, seconds=endpoint.seconds)
