from base64 import b64encode
from bisect import bisect_left
from collections import defaultdict
from itertools import accumulate
from typing import Any

from django.db.models import F, Q, QuerySet
from django.db.models.functions import Length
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

STEPS_AT_ONCE = 20
MOST_STEPS = 500
#: A step can take megabytes, so a page ends with the step that fills this.
PAGE_BYTES = 32 * limits.MIB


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
    limit = Number(default=STEPS_AT_ONCE, max_value=MOST_STEPS, help_text="For each page.")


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
        found, following = list(states[: limit + 1]), None
        page = _fitting(found[:limit], parts)
        if len(found) > len(page):
            last, here = page[-1], self.request.build_absolute_uri()
            following = replace_query_param(here, "cursor", f"{last.id}.{last.step}")
        contents = _by_step(page, parts, F("checkpoint__data"))
        steps = (
            Extended(state, parts={name: b64encode(data).decode() for name, data in held.items()})
            for state, held in zip(page, contents, strict=True)
            # A step that was erased between the two reads has no state left.
            if "" in held
        )
        return whole_list(Step, steps) | {"next": following}


def _fitting(states: list[ThreadPart], parts: QuerySet[ThreadPart]) -> list[ThreadPart]:
    if len(states) < 2:
        return states
    sizes = (sum(each.values()) for each in _by_step(states, parts, Length("checkpoint__data")))
    return states[: 1 + bisect_left([*accumulate(sizes)], PAGE_BYTES)]


def _by_step(
    states: list[ThreadPart], parts: QuerySet[ThreadPart], value: F | Length
) -> list[dict[str, Any]]:
    """For each state, that value of each part of its step, by name. It takes one query."""
    place = ("thread", "namespace", "step")
    near = parts.filter(**{f"{name}__in": {getattr(e, name) for e in states} for name in place})
    found = defaultdict[tuple[str, ...], dict[str, Any]](dict)
    for thread, namespace, step, name, each in near.values_list(*place, "name", value):
        found[thread, namespace, step][name] = each
    return [found[each.thread, each.namespace, each.step] for each in states]
