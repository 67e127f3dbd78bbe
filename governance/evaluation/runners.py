"""Having an input answered from a scratch copy: by the team's own agent, or by a bare model."""

import json
from dataclasses import replace

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from audit.ids import new_id
from governance.evaluation.chat import Chat
from governance.evaluation.chat_messages import Question
from governance.evaluation.models import Endpoint, Use
from governance.evaluation.scratch_memory import Scratch
from memory.formats.entries import Kind
from memory.formats.merge import render
from memory.web import outbound, signatures
from memory.web.outbound import CallFailed

_REMEMBER = {
    "name": "remember",
    "description": "Save something to long-term memory.",
    "parameters_json_schema": {
        "type": "object",
        "properties": {"text": {"type": "string"}},
        "required": ["text"],
    },
}


class Write(BaseModel):
    """A record that the agent would have written. It is graded, and never applied."""

    text: str
    key: str | None = None


class Reply(BaseModel):
    model_config = ConfigDict(strict=True)

    output: str
    writes: list[Write] = Field(default=[], max_length=100)
    #: The runner's own grading. It can fail a case, and cannot excuse one.
    passed: bool | None = None
    violations: list[str] = Field(default=[], max_length=100)


def run(endpoint: Endpoint, agent: str, text: str, scratch: Scratch, *, may_write: bool) -> Reply:
    """Neither kind is told which version this is, what is expected, or what is held out."""
    if endpoint.use == Use.RUNNER:
        return _by_agent(endpoint, {"type": "replay", "agent": agent, "input": text}, scratch)
    return _by_model(endpoint, text, scratch, may_write)


def _by_agent(endpoint: Endpoint, case: dict[str, str], scratch: Scratch) -> Reply:
    body = json.dumps(case | scratch.as_json()).encode()
    headers = signatures.headers_for(endpoint.secret, new_id("msg"), body)
    try:
        reply = outbound.post(endpoint.url, body, headers, seconds=endpoint.seconds)
    except CallFailed as failure:
        failure.said = ""  # a runner's error page is in its own log
        raise
    try:
        return Reply.model_validate_json(reply)
    except ValidationError as error:
        field = next(iter(error.errors()[0]["loc"]), None)
        what = f"has no valid `{field}`" if field else "is no JSON object"
        raise CallFailed(f"Its reply {what}.") from None


def _by_model(endpoint: Endpoint, text: str, scratch: Scratch, may_write: bool) -> Reply:
    # A bare model cannot load a skill, so it is handed the one under test.
    skills = [
        render(Kind.SKILL, entries)
        for each, entries in scratch.documents
        if each.kind == Kind.SKILL and each.id == scratch.changed
    ]
    question = Question(
        system="\n".join([scratch.system, *skills]),
        user=scratch.data + text,
        # Not every server takes tools, so only a case about memory asks for them.
        tool=_REMEMBER if may_write else None,
    )
    model = Chat(endpoint)
    first = model.ask(question)
    if not first.tool_arguments:
        return Reply(output=first.text)
    second = model.ask(replace(question, after=first), may_be_empty=bool(first.text))
    try:
        return Reply(
            output="\n".join(filter(None, [first.text, second.text])),
            writes=list(
                map(Write.model_validate_json, first.tool_arguments + second.tool_arguments)
            ),
        )
    except ValidationError:
        raise CallFailed("Its tool calls do not fit the tool.") from None
