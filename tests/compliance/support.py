"""An officer's work through the API. Unless a test says otherwise, the subject is Ann Lee."""

import io
import json
from base64 import b64encode
from contextlib import contextmanager
from zipfile import ZipFile

from django.db import transaction

from memory.jobs.runner import drain
from tests.records import support as records
from tests.support.world import ok

ANN = ["Ann Lee", "ann@example.org", "+44 20 7946 0958"]


def hers(caller, text, **fields):
    return records.write(caller, text, subject="cust-ann", **fields)


def bobs(caller, text, **fields):
    return records.write(caller, text, subject="cust-bob", **fields)


def start(caller, subject="cust-ann", **body):
    return records.start(caller, subject=subject, **body)


def checkpoint(caller, run, data=b"opaque"):
    return ok(records.work(caller, run, "checkpoints", base64=b64encode(data).decode()))


def text_of(world, record):
    """None if it is gone."""
    return world.viewer.get(f"/records/{record['id']}").json().get("text")


def register(officer, kind, subject="cust-ann", **body):
    return ok(officer.post("/subject-requests", {"type": kind, "subject": subject} | body))


def act(officer, request, verb, **body):
    return officer.post(f"/subject-requests/{request['id']}/{verb}", body)


def current(officer, request):
    return officer.read(f"/subject-requests/{request['id']}")


def preview(officer, request):
    return officer.read(f"/subject-requests/{request['id']}/preview")


def items(officer, request):
    return {item["id"]: item for item in preview(officer, request)["items"]}


def execute(officer, request, **body):
    ok(act(officer, request, "execute", **body))
    drain()
    return current(officer, request)


def answer(officer, kind, subject="cust-ann", **body):
    done = execute(officer, register(officer, kind, subject), **body)
    assert done["status"] == "completed", done
    return done


def without(*things):
    return {thing if isinstance(thing, str) else thing["id"]: "exclude" for thing in things}


def including(*things):
    return dict.fromkeys(without(*things), "include")


def identifiers(officer, request):
    return {each["text"]: each for each in preview(officer, request)["identifiers"]}


def known_as(agent, subject, *texts):
    return ok(agent.post("/subjects", {"subject": subject, "identifiers": texts}))


def download(officer, request):
    response = officer.get(f"/subject-requests/{request['id']}/download")
    assert response.status_code == 200
    content = b"".join(response.streaming_content) if hasattr(response, "streaming") else None
    with ZipFile(io.BytesIO(content or response.content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def exported(officer, request):
    found = json.loads(download(officer, request)["data.json"])["items"]
    return {item["id"]: item for item in found}


def hold(officer, subject="cust-ann", **body):
    return officer.post("/legal-holds", {"subject": subject, "reason": "A court order."} | body)


def redact(officer, target, text, words, reason="Not ours to keep.", **body):
    at = text.index(words)
    span = {"start": at, "end": at + len(words)}
    return officer.post("/redactions", {"target": target, "reason": reason} | span | body)


@contextmanager
def lost_in_a_restore():
    """The database goes back to how it was before the block. The ledger does not."""
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
