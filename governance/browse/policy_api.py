"""The policy by API. Like its page, it is here because it knows the installed verifiers."""

from functools import cache
from itertools import islice
from typing import Any

from django.utils.http import parse_etags
from drf_spectacular.extensions import OpenApiSerializerExtension
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from governance.browse import given_policy
from memory.errors import Conflict
from memory.web.serializers import SHOWN_FAULTS
from memory.workspaces import policy
from memory.workspaces.actions import workspaces
from memory.workspaces.api.administration import MembersOnly
from memory.workspaces.locking import locked

_IF_MATCH = OpenApiParameter(
    "If-Match", str, "header", description="The `ETag` that you read. If it is stale: 412."
)


class Stale(Conflict):
    status = 412
    default_code = "precondition-failed"


class Policy(serializers.Serializer[Any]):
    """It stands for the pydantic model in the schema, and is never run."""


class PolicySchema(OpenApiSerializerExtension):  # type: ignore[no-untyped-call]
    target_class = Policy

    def map_serializer(self, auto_schema: Any, direction: Any) -> dict[str, Any]:
        solo = {"type": "boolean", "description": "One approval is enough, even the author's."}
        return {"type": "object", "properties": {"solo": solo} | _rule_schemas()}


@cache
def _rule_schemas() -> dict[str, Any]:
    """Pydantic writes bounds and nulls in a newer dialect than OpenAPI 3.0, so keep to types."""
    return {
        name: {"nullable": True}
        | {key: rule[key] for key in ("title", "description") if key in rule}
        | {key: v for key, v in rule.get("anyOf", [rule])[0].items() if key in ("type", "items")}
        for name, rule in policy.Policy.model_json_schema()["properties"].items()
    }


class PolicyView(MembersOnly):
    @extend_schema(summary="Read the policy, with an ETag", responses=Policy)
    def get(self, request: Request) -> Response:
        workspace = self.actor.workspace
        shown = {"solo": workspace.solo} | workspace.policy.model_dump(mode="json")
        return Response(shown, headers={"ETag": self._etag()})

    @extend_schema(
        summary="Replace the policy; rules left out get their defaults",
        parameters=[_IF_MATCH],
        request=Policy,
        responses=Policy,
    )
    def put(self, request: Request) -> Response:
        return self._change(request, keeps_the_rest=False)

    @extend_schema(
        summary="Change some rules; null gives one its default",
        parameters=[_IF_MATCH],
        request=Policy,
        responses=Policy,
    )
    def patch(self, request: Request) -> Response:
        return self._change(request, keeps_the_rest=True)

    def _change(self, request: Request, *, keeps_the_rest: bool) -> Response:
        self.actor.require_admin("change the policy")
        if request.stream is None:
            # Or a file that failed to upload would give every rule its default.
            raise serializers.ValidationError("The body is empty. Send the policy as JSON.")
        rules = dict(request.data)
        solo = rules.pop("solo", None)
        if not isinstance(solo, bool | None):
            raise serializers.ValidationError({"solo": "Must be true or false."})
        faults = islice(given_policy.faults(rules, self.actor.workspace.rules), SHOWN_FAULTS)
        errors: dict[str, Any] = {}
        for (name, *within), fault in faults:
            if within:
                errors.setdefault(str(name), {})[str(within[0])] = fault
            else:
                errors.setdefault(str(name), fault)
        if errors:
            raise serializers.ValidationError(errors)
        with locked(self.actor.workspace):
            self._require_match(request.headers.get("If-Match"))
            if keeps_the_rest:
                workspaces.amend_policy(self.actor, rules, solo=solo)
            else:
                stated = {name: value for name, value in rules.items() if value is not None}
                workspaces.set_policy(self.actor, stated, solo=solo)
        return self.get(request)

    def _require_match(self, header: str | None) -> None:
        # A proxy that compresses replies marks their tags as weak.
        tags = {tag.removeprefix("W/") for tag in parse_etags(header or "")}
        if header is not None and tags.isdisjoint({"*", self._etag()}):
            raise Stale(
                "If-Match is not the policy's present ETag. Read the policy again, and send "
                "its ETag with the quotes."
            )

    def _etag(self) -> str:
        return f'"{self.actor.workspace.policy_version}"'
