"""Asking a language model for one message, or for an answer of a fixed shape."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import BaseModel

from governance.evaluation.models import Endpoint
from memory.formats.storable import UNSTORABLE
from memory.jobs.registry import AskedToWait
from memory.text.detectors import credentials
from memory.text.token_count import estimate_tokens
from memory.web.outbound import CallFailed

if TYPE_CHECKING:
    from any_llm.types.completion import ChatCompletion, ChatCompletionMessage

ANSWER_TOKENS = 1_024
#: A reasoning model's thoughts count against its limit.
REASONING_TOKENS = 16_000
#: A job waits this long at most when it is told to. A longer wait is a failure.
LONGEST_WAIT_SECONDS = 300
_REFUSED_AS_PUT = (400, 422)
#: Providers refuse these in a schema. The prompt has them, and the answer is checked against them.
_LIMITS = {"minimum", "maximum", "minLength", "maxLength", "maxItems", "pattern", "default"}
_THOUGHTS = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)
_REASON_CHARACTERS = 400

Shape = TypeVar("Shape", bound=BaseModel)


class Unfit(CallFailed):
    """The model answered, but not as it was asked to."""


@dataclass
class Chat:
    endpoint: Endpoint
    #: All that its calls have cost so far, those that gave nothing too.
    tokens: int = 0

    def ask(
        self,
        messages: list[Any],
        *,
        tokens: int = ANSWER_TOKENS,
        may_be_empty: bool = False,
        **options: Any,
    ) -> "ChatCompletionMessage":
        """An empty, cut-off or refused answer is asked for again with room, and then is none."""
        for room in (tokens, REASONING_TOKENS):
            choice = self._complete(messages, room, options).choices[0]
            message = choice.message
            message.content = _THOUGHTS.sub("", message.content or "")
            if message.refusal or choice.finish_reason == "content_filter":
                fault = "It refused to answer."
            elif choice.finish_reason == "length":
                fault = "Its answer was cut off."
            elif may_be_empty or message.tool_calls or message.content.strip():
                return message
            else:
                fault = "Its answer was empty."
        raise Unfit(fault)

    def answer(
        self, shape: type[Shape], task: str, data: dict[str, Any], *, tokens: int = ANSWER_TOKENS
    ) -> Shape:
        """An answer of a fixed shape about untrusted data, which is a JSON message of its own."""
        schema = shape.model_json_schema()
        task += " Answer with one JSON object of this schema, and nothing else: "
        # With "<" escaped, the data cannot spell the markers by which a model tells turns apart.
        content = json.dumps(data, ensure_ascii=False).replace("<", "\\u003c")
        strict = {"name": shape.__name__.lower(), "strict": True, "schema": _portable(schema)}
        message = self.ask(
            [
                {"role": "system", "content": task + json.dumps(schema)},
                {"role": "user", "content": content},
            ],
            tokens=tokens,
            response_format={"type": "json_schema", "json_schema": strict},
        )
        if message.tool_calls:
            raise Unfit("It tried to call a tool, and has none.")
        text = (message.content or "").strip().removeprefix("```json").strip("`")
        try:
            return shape.model_validate(json.loads(text, object_pairs_hook=_once_each))
        except (ValueError, RecursionError):
            raise Unfit("Its answer does not fit the schema.") from None

    def _complete(
        self, messages: list[Any], tokens: int, options: dict[str, Any]
    ) -> "ChatCompletion":
        from governance.evaluation.chat_transport import complete

        for settings in _ways_to_ask(tokens, options):
            try:
                reply = complete(self.endpoint, messages, settings)
            except CallFailed as failure:
                failure.said = _reason(failure.said, self.endpoint.secret)
                if failure.status not in _REFUSED_AS_PUT:
                    raise
                refusal = failure
            else:
                if not reply.choices:
                    raise CallFailed("Its reply is no chat completion.")
                counted = reply.usage and reply.usage.total_tokens
                self.tokens += counted or estimate_tokens(f"{messages}{reply.choices[0].message}")
                return reply
        raise refusal


def wait_if_asked(failure: CallFailed, *, has_progressed: bool = False) -> None:
    """For a job. It is put back until the time that the other side named, and holds no thread."""
    if failure.retryable and 0 < failure.retry_after <= LONGEST_WAIT_SECONDS:
        raise AskedToWait(failure.retry_after, has_progressed=has_progressed)


def account_of(failure: CallFailed) -> str:
    """With the provider's own reason, so for admins alone."""
    return f"{failure.detail} It said: {failure.said}" if failure.said else failure.detail


def _ways_to_ask(tokens: int, options: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """No model says what it takes, so each refusal is met by asking for less."""
    yield options | {"temperature": 0, "max_tokens": tokens}
    yield options | {"max_tokens": REASONING_TOKENS}
    if "response_format" in options:
        yield {"response_format": {"type": "json_object"}}
        yield {}
    else:
        yield options


def _portable(schema: Any) -> Any:
    """As strict modes want it: every property required, and no limits."""
    if isinstance(schema, list):
        return [_portable(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    kept = {key: _portable(each) for key, each in schema.items() if key not in _LIMITS}
    return kept | ({"required": list(kept["properties"])} if "properties" in kept else {})


def _reason(said: str, key: str) -> str:
    """A provider's error in its own words, without the key that some repeat."""
    with suppress(ValueError, TypeError, LookupError, RecursionError):
        body = json.loads(said)
        error = (body[0] if isinstance(body, list) else body)["error"]
        said = str(error if isinstance(error, str) else error["message"])
    said = credentials.mask(UNSTORABLE.sub("\ufffd", said.replace(key, "[key]") if key else said))
    return " ".join(said.split())[:_REASON_CHARACTERS]


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) != len(pairs):
        raise ValueError("A key is repeated.")
    return found
