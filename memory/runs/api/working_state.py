from base64 import b64encode
from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from memory.runs import selectors
from memory.runs.actions.working_state import (
    WINDOW_MESSAGES,
    end_run,
    extend_window,
    hand_over,
    save_checkpoint,
    write_scratchpad,
)
from memory.web.pagination import PageQuery, list_of, list_reply
from memory.web.serializers import Base64, Body, Extended, Number, Reply, Text
from memory.workspaces.actions.subjects import note_viewing
from memory.workspaces.api.base import ActionView, ApiView, describe_post
from memory.workspaces.api.idempotency import Outcome


class State(Reply):
    scratchpad = serializers.DictField(help_text="Discarded when the run ends.")
    window = serializers.ListField(child=serializers.DictField())
    summary = Text()
    ended = serializers.BooleanField(source="has_ended")


class WindowState(State):
    run = Text()
    evicted = serializers.ListField(child=serializers.DictField(), help_text="What fell out.")


class StateView(ApiView):
    @extend_schema(summary="Read a run's scratchpad, window and summary", responses=State)
    def get(self, request: Request, id: str) -> Response:
        run = selectors.run(self.actor, id)
        note_viewing(self.actor, [run.subject_id])
        return Response(State(run).data)


class StateActionView(ActionView):
    """Its result names the run, so that no stored reply outlives the scratchpad."""

    shape = State

    def reply(self, status: int, result: Any) -> Response:
        run = selectors.run(self.actor, self.kwargs["id"])
        # An erasure empties the stored result.
        shown = Extended(run, run=run.id, evicted=result.get("evicted", []))
        return Response(self.shape(shown).data, status)


class Scratch(Body):
    values = serializers.DictField(help_text="Keys to set. Null removes one.")


@describe_post("Write to the scratchpad", State)
class ScratchpadView(StateActionView):
    body = Scratch

    def perform(self, body: dict[str, Any], id: str) -> Outcome:
        write_scratchpad(self.actor, id, body["values"])
        return 200, {}


class Messages(Body):
    messages = serializers.ListField(child=serializers.DictField(), default=list)
    summary = Text(required=False, allow_blank=True)
    keep = Number(default=WINDOW_MESSAGES, max_value=1000)


@describe_post("Add to the rolling window, or set its summary", WindowState)
class WindowView(StateActionView):
    body, shape = Messages, WindowState

    def perform(self, body: dict[str, Any], id: str) -> Outcome:
        # By its run, an erasure finds the stored reply that holds these messages.
        return 200, {"run": id, "evicted": extend_window(self.actor, id, **body)}


class Recipient(Body):
    agent = Text(help_text="Its name.")


@describe_post("Let another agent resume from this run's checkpoints", State)
class HandoverView(StateActionView):
    body = Recipient

    def perform(self, body: dict[str, Any], id: str) -> Outcome:
        hand_over(self.actor, id, body["agent"])
        return 200, {}


@describe_post("End a run, which discards its scratchpad", State)
class EndView(StateActionView):
    def perform(self, body: dict[str, Any], id: str) -> Outcome:
        end_run(self.actor, id)
        return 200, {}


class NewCheckpoint(Body):
    base64 = Base64(help_text="Any bytes. The server never reads them.")
    label = Text(default="", allow_blank=True)


class Checkpoint(Reply):
    id = Text()
    run = Text(source="run_id")
    label = Text()


class CheckpointWithData(Checkpoint):
    base64 = Text()


@describe_post("Save a checkpoint", {201: Checkpoint})
class CheckpointsView(ActionView):
    body = NewCheckpoint

    @extend_schema(
        summary="List a run's checkpoints, the oldest first",
        parameters=[PageQuery],
        responses=list_of(Checkpoint),
    )
    def get(self, request: Request, id: str) -> Response:
        found = selectors.checkpoints(self.actor).filter(run=id).defer("data")
        if not found.exists():
            selectors.run(self.actor, id)
        return list_reply(request, found, Checkpoint)

    def perform(self, body: dict[str, Any], id: str) -> Outcome:
        return 201, Checkpoint(save_checkpoint(self.actor, id, body["base64"], body["label"])).data


class CheckpointView(ApiView):
    @extend_schema(summary="Read a checkpoint", responses=CheckpointWithData)
    def get(self, request: Request, id: str) -> Response:
        checkpoint = selectors.checkpoint(self.actor, id)
        return Response(
            CheckpointWithData(
                Extended(checkpoint, base64=b64encode(checkpoint.data).decode())
            ).data
        )
