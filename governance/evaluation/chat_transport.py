"""One completion through any-llm, which knows the providers, and our guard, which makes the call.

Importing this takes seconds, so only a process that calls a model does.
"""

import asyncio
import json
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import httpx2
from any_llm import AnyLLM
from any_llm.types.completion import ChatCompletion

from governance.evaluation.models import Endpoint
from governance.evaluation.providers import PROVIDERS, route_of
from memory.web import outbound
from memory.web.outbound import CallFailed

#: The library is given neither our address nor our key, and what it finds in the environment by
#: itself goes nowhere: the transport passes on these headers alone.
_PASSED_ON = ("anthropic-version",)
_NOWHERE = {"api_base": "https://model.invalid", "api_key": "unused"}


def complete(endpoint: Endpoint, messages: list[Any], options: dict[str, Any]) -> ChatCompletion:
    transport = _Guarded(endpoint)
    try:
        return asyncio.run(_complete(transport, messages, options))
    except Exception:  # the library's own messages quote the reply
        if transport.was_called:
            raise transport.failure or CallFailed("Its reply is no chat completion.") from None
        raise CallFailed("This provider cannot be asked in that way.", status=400) from None


class _Guarded(httpx2.AsyncBaseTransport):
    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint, self.provider = endpoint, PROVIDERS[endpoint.provider]
        self.was_called = False
        self.failure: CallFailed | None = None

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        endpoint, parts = self.endpoint, urlsplit(self.endpoint.url)
        headers = {name: request.headers[name] for name in _PASSED_ON if name in request.headers}
        if key := endpoint.secret:
            name = self.provider.key_header
            headers[name] = f"Bearer {key}" if name == "Authorization" else key
        self.was_called = True
        try:
            # The loop is this call's own, so blocking it holds up nothing.
            reply = outbound.post(
                parts._replace(path=route_of(endpoint.provider, parts.path)).geturl(),
                await request.aread(),
                headers,
                seconds=endpoint.seconds,
                may_be_private=endpoint.is_operators,
            )
        except CallFailed as failure:
            self.failure = failure
            raise
        if self.provider.dialect != "anthropic":
            reply = _filled_in(reply)
        return httpx2.Response(200, content=reply, headers={"Content-Type": "application/json"})


async def _complete(
    transport: _Guarded, messages: list[Any], options: dict[str, Any]
) -> ChatCompletion:
    async with httpx2.AsyncClient(transport=transport, trust_env=False) as client:
        given: dict[str, Any] = _NOWHERE | {"http_client": client, "max_retries": 0}
        if dialect := transport.provider.dialect:
            llm = AnyLLM.create(dialect, **given)
        else:
            llm = AnyLLM.create_openai_compatible("compatible", **given)
            if "max_tokens" in options and "temperature" in options:
                # Most servers know only this name for it. Reasoning models refuse both settings.
                options = options | {"extra_body": {"max_tokens": options["max_tokens"]}}
                del options["max_tokens"]
        endpoint = transport.endpoint
        reply = await llm.acompletion(endpoint.model, messages, timeout=endpoint.seconds, **options)
    assert isinstance(reply, ChatCompletion)
    return reply


def _filled_in(reply: bytes) -> bytes:
    """Small servers and gateways leave out fields that the library insists on and we do not use."""
    with suppress(ValueError, TypeError, LookupError, AttributeError, RecursionError):
        body = json.loads(reply)
        choice = body["choices"][0]
        message = choice["message"] | {"role": "assistant"}
        if calls := message.get("tool_calls"):
            message["tool_calls"] = [{"id": "", "type": "function"} | call for call in calls]
        ended = choice.get("finish_reason")
        choice = {
            "index": 0,
            "message": message,
            "finish_reason": "stop" if ended in (None, "eos", "eos_token", "end_turn") else ended,
        }
        counted = {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0}
        counted = {name: (body.get("usage") or {}).get(name) or 0 for name in counted}
        rest = {"id": "", "created": 0, "model": "", "object": "chat.completion"}
        return json.dumps(rest | {"choices": [choice], "usage": counted}).encode()
    return reply
