"""Asking a language model for one message, or for an answer of a fixed shape."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from pydantic import BaseModel

from governance.evaluation.chat_messages import ANSWER_TOKENS, Message, Question
from governance.evaluation.models import Endpoint
from memory.formats.storable import UNSTORABLE
from memory.jobs.registry import AskedToWait
from memory.text.detectors import credentials
from memory.text.token_count import estimate_tokens
from memory.web.outbound import CallFailed

#: A reasoning model's thoughts count against its limit.
REASONING_TOKENS = 16_000
#: A job waits this long at most when it is told to. A longer wait is a failure.
LONGEST_WAIT_SECONDS = 300
_REFUSED_AS_PUT = (400, 422)
_REASON_CHARACTERS = 400
_FAULTS = {
    "content_filter": "It refused to answer.",
    "length": "Its answer was cut off.",
    "error": "It failed while it answered.",
}

Shape = TypeVar("Shape", bound=BaseModel)


class Unfit(CallFailed):
    """The model answered, but not as it was asked to."""


@dataclass
class Chat:
    endpoint: Endpoint
    #: All that its calls have cost so far, those that gave nothing too.
    tokens: int = 0

    def ask(self, question: Question, *, may_be_empty: bool = False) -> Message:
        """An empty, cut-off or refused answer is asked for again with room, and then is none."""
        for room in (question.tokens, REASONING_TOKENS):
            message = self._complete(replace(question, tokens=room))
            if message.finish_reason in _FAULTS:
                fault = _FAULTS[message.finish_reason]
            elif may_be_empty or message.tool_arguments or message.text.strip():
                return message
            else:
                fault = "Its answer was empty."
        raise Unfit(fault)

    def answer(
        self, shape: type[Shape], task: str, data: dict[str, Any], *, tokens: int = ANSWER_TOKENS
    ) -> Shape:
        """An answer of a fixed shape about untrusted data, which is a JSON message of its own."""
        schema = shape.model_json_schema()
        # Or a provider may have optional reasons written last, after what should follow from them.
        schema["required"] = list(schema["properties"])
        task += " Answer with one JSON object of this schema, and nothing else: "
        # With "<" escaped, the data cannot spell the markers by which a model tells turns apart.
        content = json.dumps(data, ensure_ascii=False).replace("<", "\\u003c")
        system = task + json.dumps(schema)
        message = self.ask(
            Question(system=system, user=content, tokens=tokens, schema=schema, mode="native")
        )
        if message.tool_arguments:
            raise Unfit("It tried to call a tool, and has none.")
        text = message.text.strip().removeprefix("```json").strip("`")
        try:
            return shape.model_validate(json.loads(text, object_pairs_hook=_once_each))
        except (ValueError, RecursionError):
            raise Unfit("Its answer does not fit the schema.") from None

    def _complete(self, question: Question) -> Message:
        from governance.evaluation.chat_transport import complete

        for way in _ways_to_ask(question):
            try:
                reply = complete(self.endpoint, way)
            except CallFailed as failure:
                failure.said = _reason(failure.said, self.endpoint.secret)
                if failure.status not in _REFUSED_AS_PUT:
                    raise
                refusal = failure
            else:
                self.tokens += reply.tokens or estimate_tokens(way.system + way.user + reply.text)
                return reply
        raise refusal


def wait_if_asked(failure: CallFailed, *, has_progressed: bool = False) -> None:
    """For a job. It is put back until the time that the other side named, and holds no thread."""
    if failure.retryable and 0 < failure.retry_after <= LONGEST_WAIT_SECONDS:
        raise AskedToWait(failure.retry_after, has_progressed=has_progressed)


def account_of(failure: CallFailed) -> str:
    """With the provider's own reason, so for admins alone."""
    return f"{failure.detail} It said: {failure.said}" if failure.said else failure.detail


def _ways_to_ask(question: Question) -> Iterator[Question]:
    """No server says what it takes, so each refusal is met by asking for less."""
    as_reasoning = replace(question, is_greedy=False, tokens=REASONING_TOKENS)
    yield from (question, as_reasoning)
    if question.schema:
        yield replace(question, mode="prompted")
        yield replace(as_reasoning, mode="text")
        yield replace(question, mode="text")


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
