import re

import pytest
from django.core.management import call_command
from jsonschema import Draft7Validator

from tests.support.world import SKILL, add, ok

ROUTES = {
    "get": "/status /documents /documents/{document} /proposals /proposals/{id}",
    "post": "/documents/{document}/rollback /documents/{document}/revoke /subjects /proposals "
    "/documents/{document}/baseline /proposals/{id}/revisions /proposals/{id}/withdraw "
    "/proposals/{id}/decisions",
}


@pytest.fixture
def schema(client, db):
    return ok(client.get("/api/v1/schema"))


def as_json_schema(node):
    """OpenAPI 3.0's ``nullable`` spelled out, and with no undescribed fields allowed."""
    if not isinstance(node, dict):
        return node
    node = {key: as_json_schema(value) for key, value in node.items()}
    if "properties" in node:
        node["additionalProperties"] = False
    return {"anyOf": [node, {"type": "null"}]} if node.get("nullable") else node


def test_the_schema_is_valid_and_made_without_warnings(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema")


def test_it_describes_the_fixed_routes(schema):
    for method, paths in ROUTES.items():
        for path in paths.split():
            operation = schema["paths"][f"/api/v1{path}"][method]
            assert "application/problem+json" in operation["responses"]["4XX"]["content"]
            names = {parameter["name"] for parameter in operation.get("parameters", ())}
            assert ("Idempotency-Key" in names) == (method == "post")


def test_replies_fit_it(world, rules, schema):
    world.document("track-parcel", "skill", text=SKILL)
    world.approve(world.agent.propose("rules", changes=[add("- Ask ann.lee@acme-mail.com.")]))
    world.agent.propose("persona", kind="core", text="Be calm.")
    components = as_json_schema(schema["components"])
    for path in ("/documents", "/proposals", "/status"):
        reply = schema["paths"][f"/api/v1{path}"]["get"]["responses"]["200"]["content"]
        described = reply["application/json"]["schema"] | {"components": components}
        Draft7Validator(described).validate(world.agent.read(path))


def test_the_reference_needs_nothing_from_outside(client, db):
    addresses = re.findall(r'(?:src|href)="([^"]+)"', client.get("/api/v1/docs").text)
    assert addresses
    for address in addresses:
        assert re.match("/[^/]|/$|data:", address), address
