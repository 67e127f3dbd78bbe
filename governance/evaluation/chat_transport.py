"""One request through Pydantic AI, which knows the providers, and our guard, which makes the call.

Importing this takes seconds, so only a process that calls a model does.
"""

import asyncio
import json
import warnings
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import httpx2
from openai import AsyncOpenAI
from pydantic_ai import messages
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.models.openai import (
    OpenAIChatModel,
    OpenAIResponsesModel,
    OpenAIResponsesModelSettings,
)
from pydantic_ai.models.openrouter import OpenRouterModel
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.profiles.openai import OpenAIModelProfile
from pydantic_ai.providers import infer_provider_class
from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider
from pydantic_ai.settings import ModelSettings
from pydantic_ai.tools import ToolDefinition

from governance.evaluation.chat_messages import Message, Question
from governance.evaluation.models import Endpoint
from governance.evaluation.providers import PROVIDERS, route_of
from memory.web import outbound
from memory.web.outbound import CallFailed

#: The library is given neither our address nor our key, and what it finds in the environment by
#: itself goes nowhere: the transport passes on these headers alone.
_PASSED_ON = ("anthropic-version", "anthropic-beta")
_NOWHERE = {"base_url": "https://model.invalid", "api_key": "unused", "max_retries": 0}

# Leaving out a temperature that the model would refuse is just what we want of the library.
warnings.filterwarnings("ignore", "Sampling parameters")


def complete(endpoint: Endpoint, question: Question) -> Message:
    transport = _Guarded(endpoint)
    try:
        reply = asyncio.run(_request(transport, question))
    except Exception as error:
        if not transport.was_called:
            raise CallFailed("It cannot be asked.", status=400, said=str(error)) from None
        # The library's own message quotes the reply.
        raise transport.failure or CallFailed("Its reply is no chat completion.") from None
    return Message(
        text=reply.text or "",
        tool_arguments=[call.args_as_json_str() for call in reply.tool_calls],
        finish_reason=reply.finish_reason,
        tokens=reply.usage.total_tokens,
        whole=reply,
    )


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
        if not self.provider.dialect:
            reply = _filled_in(reply)
        return httpx2.Response(200, content=reply, headers={"Content-Type": "application/json"})


async def _request(transport: _Guarded, question: Question) -> messages.ModelResponse:
    system = messages.SystemPromptPart(question.system)
    history: list[messages.ModelMessage] = [
        messages.ModelRequest([system, messages.UserPromptPart(question.user)])
    ]
    if question.after:
        # It goes back whole, with the signature by which some providers know their own.
        reply = question.after.whole
        done = [
            messages.ToolReturnPart(e.tool_name, "Saved.", e.tool_call_id) for e in reply.tool_calls
        ]
        history += [reply, messages.ModelRequest(done)]
    settings = ModelSettings(max_tokens=question.tokens, timeout=transport.endpoint.seconds)
    if question.is_greedy:
        settings["temperature"] = 0
    parameters = ModelRequestParameters(
        function_tools=[ToolDefinition(**question.tool)] if question.tool else [],
        output_mode=question.mode,
        output_object=OutputObjectDefinition(schema, schema["title"].lower(), strict=True)
        if (schema := question.schema)
        else None,
        prompted_output_template=False,
    )
    async with httpx2.AsyncClient(transport=transport, trust_env=False) as client:
        model = _model(transport.endpoint, question, _NOWHERE | {"http_client": client})
        return await model.request(history, settings, parameters)


def _model(endpoint: Endpoint, question: Question, options: dict[str, Any]) -> Model:
    dialect = PROVIDERS[endpoint.provider].dialect
    if not dialect:
        # Most servers know only the older name of that limit, and reasoning models only the newer.
        profile = OpenAIModelProfile(
            openai_chat_supports_max_completion_tokens=not question.is_greedy
        )
        server = OpenAICompatibleProvider(
            "compatible", openai_client=AsyncOpenAI(**options), profile=profile
        )
        return OpenAIChatModel(endpoint.model, provider=server)
    provider: Any = infer_provider_class(dialect)
    if dialect == "anthropic":
        from anthropic import AsyncAnthropic
        from pydantic_ai.models.anthropic import AnthropicModel

        return AnthropicModel(
            endpoint.model, provider=provider(anthropic_client=AsyncAnthropic(**options))
        )
    if dialect == "openai":
        # Only this route gives its reasoning models tools. It keeps a copy unless told not to.
        return OpenAIResponsesModel(
            endpoint.model,
            provider=provider(openai_client=AsyncOpenAI(**options)),
            settings=OpenAIResponsesModelSettings(openai_store=False),
        )
    kind = OpenRouterModel if dialect == "openrouter" else OpenAIChatModel
    return kind(endpoint.model, provider=provider(openai_client=AsyncOpenAI(**options)))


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
