"""The routes of the API that belong to no one app."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from memory import embedder
from memory.jobs import queue
from memory.records import embedding
from memory.web.middleware import CONTENT_SECURITY_POLICY
from memory.web.serializers import Number, Reply, Text
from memory.workspaces.api.base import ApiView


def api_reference(request: HttpRequest) -> HttpResponse:
    response = render(request, "api_reference.html")
    # Swagger UI sets inline styles. This page shows no memory.
    response["Content-Security-Policy"] = (
        f"{CONTENT_SECURITY_POLICY}; style-src 'self' 'unsafe-inline'"
    )
    return response


class Status(Reply):
    embedder = Text(
        source="embedder.name", allow_null=True, help_text="Null until one has been loaded."
    )
    embedder_failing = serializers.BooleanField(
        help_text="Whether this process's last call to it failed. Searches then go by words."
    )
    unindexed = Number(min_value=0, help_text="Records that have yet to be embedded.")
    refused = Number(min_value=0, help_text="Records that it will not take. Words find them.")
    jobs_waiting = Number(min_value=0, help_text="This workspace's jobs, running ones included.")


class StatusView(ApiView):
    @extend_schema(summary="See what work is waiting", responses=Status)
    def get(self, request: Request) -> Response:
        model = embedder.current()
        status = {
            "embedder": model,
            "embedder_failing": embedder.is_failing(),
            "unindexed": embedding.unindexed(model, self.actor.workspace),
            "refused": embedding.refused(model, self.actor.workspace),
            "jobs_waiting": queue.waiting(self.actor.workspace_id),
        }
        return Response(Status(status).data)
