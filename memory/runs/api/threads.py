from base64 import b64encode
from typing import Any

from django.db.models import Q, QuerySet
from rest_framework import serializers
from rest_framework.utils.urls import replace_query_param

from memory import limits
from memory.runs import selectors
from memory.runs.actions import threads
from memory.runs.models import ThreadPart
from memory.web.pagination import list_of, whole_list, whole_number
from memory.web.serializers import Base64, Body, Extended, Flag, Number, Reply, Text
from memory.workspaces.api.base import ActionView, QueryView, describe_post
from memory.workspaces.api.idempotency import Outcome
from memory.workspaces.api.subjects import OfSubject

#: A step can take megabytes.
STEPS_AT_ONCE = 20


class OfThread(OfSubject):
    thread = Text()


class NewPart(Body):
    name = Text(default="", allow_blank=True, help_text="Blank for the step's state.")
    base64 = Base64(help_text="Any bytes. The server never reads them.")
    replace = Flag(default=True, help_text="If false, a part of this name that is there is kept.")


class NewParts(OfThread):
    namespace = Text(default="", allow_blank=True)
    step = Text(help_text="Your own id for it. Later steps must sort higher.")
    parts = serializers.ListField(
        child=NewPart(), allow_empty=False, max_length=limits.BATCH_RECORDS
    )


class StepQuery(OfSubject):
    thread = Text(required=False)
    namespace = Text(required=False, allow_blank=True)
    step = Text(required=False)
    before = Text(required=False, help_text="A step's id.")
    limit = Number(default=STEPS_AT_ONCE, max_value=STEPS_AT_ONCE, help_text="For each page.")


class Step(Reply):
    thread = Text()
    namespace = Text()
    step = Text()
    parts = serializers.DictField(child=Text(), help_text="By name, in base64.")


class ThreadChanged(Reply):
    changed = serializers.BooleanField()


@describe_post("Save parts of a step of a thread", ThreadChanged)
class PartsView(ActionView):
    body = NewParts

    def perform(self, body: dict[str, Any]) -> Outcome:
        parts = [threads.Part(e["name"], e["base64"], e["replace"]) for e in body.pop("parts")]
        threads.save_parts(self.actor, parts=parts, **body)
        return 200, {"changed": True}


@describe_post("Delete a thread and all of its checkpoints", ThreadChanged)
class DeleteView(ActionView):
    body = OfThread

    def perform(self, body: dict[str, Any]) -> Outcome:
        return 200, {"changed": threads.delete_thread(self.actor, **body)}


@describe_post("Read steps, the newest first; post the same body to `next`", list_of(Step))
class StepsView(QueryView):
    body = StepQuery

    def answer(self, body: dict[str, Any]) -> object:
        parts, limit = selectors.thread_parts(self.actor, body.pop("subject")), body.pop("limit")
        if "before" in body:
            body["step__lt"] = body.pop("before")
        states = parts.filter(name="", **body).order_by("-step", "-id")
        if cursor := self.request.query_params.get("cursor"):
            number, _, step = cursor.partition(".")
            last_id = whole_number(number, "The start of a cursor") or 0
            states = states.filter(Q(step__lt=step) | Q(step=step, id__lt=last_id))
        page, following = list(states[: limit + 1]), None
        if len(page) > limit:
            last, here = page[limit - 1], self.request.build_absolute_uri()
            following = replace_query_param(here, "cursor", f"{last.id}.{last.step}")
        steps = (_step(state, parts) for state in page[:limit])
        # A step that was erased between the two reads has no state left.
        return whole_list(Step, (step for step in steps if "" in step.parts)) | {"next": following}


def _step(state: ThreadPart, parts: QuerySet[ThreadPart]) -> Extended:
    place = {"thread": state.thread, "namespace": state.namespace, "step": state.step}
    found = parts.filter(**place).values_list("name", "checkpoint__data")
    return Extended(state, parts={name: b64encode(data).decode() for name, data in found})
