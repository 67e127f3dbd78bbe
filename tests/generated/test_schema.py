"""Requests that Schemathesis makes from the OpenAPI schema: no 500, and replies as described."""

import json
from functools import cache
from urllib.parse import quote, urlencode

import pytest
import requests
import schemathesis
from django.test import Client
from django.urls import resolve
from hypothesis import Phase, given
from hypothesis import strategies as st

from tests.generated.callers import CHECK_KEY
from tests.generated.depth import examples
from tests.generated.isolation import rolled_back
from tests.generated.routes import API

pytestmark = pytest.mark.django_db

UNDESCRIBED = ("/api/v1/schema", "/api/v1/docs")
LINES = {(line.method, resolve(line.path).route): line for line in reversed(API)}


@cache
def operations():
    schema = schemathesis.openapi.from_dict(Client().get("/api/v1/schema").json())
    found = (each.ok() for each in schema.get_all_operations())
    return {(each.method.upper(), resolve(each.path).route): each for each in found}


def check(scene, line, operation, path, query, body):
    callers = [scene.callers["agent"], scene.everything]
    for caller in [scene.callers["check_key"]] if line.allowed == CHECK_KEY else callers:
        address = f"{path}?{urlencode(query, doseq=True)}"
        data = "" if line.method == "GET" else json.dumps(body)
        with rolled_back():
            reply = caller.api.generic(line.method, address, data, "application/json")
            content = reply.getvalue()
        assert reply.status_code < 500
        sent = requests.Request(line.method, f"http://testserver{address}").prepare()
        headers = {name: [value] for name, value in reply.items()}
        operation.validate_response(
            schemathesis.Response(reply.status_code, headers, content, sent, 0, verify=False)
        )


def mixed(random, generated, working, ids):
    """Most generated bodies name nothing that exists, so graft them on to one that works."""
    if not isinstance(generated, dict) or random.random() < 0.2:
        return generated
    grafts = {name: value for name, value in generated.items() if random.random() < 0.5}
    for name, value in grafts.items():
        if isinstance(value, str) and random.random() < 0.2:
            grafts[name] = random.choice(ids)
    return working | grafts


@pytest.mark.parametrize(
    "line", [line for line in LINES.values() if line.path not in UNDESCRIBED], ids=str
)
def test_replies_conform_and_nothing_is_a_server_error(scene, line):
    operation = operations()[line.method, resolve(line.path).route]
    path, working, ids = scene.filled(line.path), scene.filled(line.body), [*scene.ids.values()]
    check(scene, line, operation, path, {}, working)
    has_body = bool(operation.body)
    if not (has_body or operation.query or operation.path_parameters):
        return
    cases = st.one_of(
        operation.as_strategy(generation_mode=mode, headers={"Idempotency-Key": "unused"})
        for mode in schemathesis.GenerationMode
        if mode.is_positive or has_body or operation.query
    )

    @examples(4 if has_body or operation.query else 2, phases=[Phase.generate])
    @given(cases, st.randoms(use_true_random=True))
    def generated(case, random):
        chosen = path
        if random.random() < (0.1 if has_body or operation.query else 1):
            chosen = operation.path.format_map(
                {
                    name: random.choice([random.choice(ids), quote(str(value), safe="")])
                    for name, value in (case.path_parameters or {}).items()
                }
            )
        body = case.body if isinstance(case.body, dict | list | str | int | float) else None
        check(scene, line, operation, chosen, case.query or {}, mixed(random, body, working, ids))

    generated()
