"""Questions for the kept workspace. As a program, it opens a data folder and asks them again."""

import json
import sys
from datetime import timedelta

import django
from django.test import Client
from django.test.utils import setup_test_environment
from django.utils import timezone


def start():
    """As any command does, which migrates the folder."""
    django.setup()
    setup_test_environment()
    from mnemogate.operations.migrate import ensure_current

    ensure_current()


def call(key, path, body=None):
    client = Client(headers={"Authorization": f"Bearer {key}"})
    address = f"/api/v1{path}"
    reply = client.post(address, body, "application/json") if body else client.get(address)
    assert reply.status_code == 200, (path, reply.content)
    return reply.json()


def answers(agent, person):
    def only(rows, *fields):
        return [{name: row[name] for name in fields} for row in rows["results"]]

    hers = {"subject": "cust-ann"}
    found = call(agent, "/records/search", hers | {"query": "tea"})
    return {
        "documents": [call(agent, f"/documents/{name}") for name in ("rules", "track-parcel")],
        "first version": call(person, "/documents/rules?version=1"),
        "files": call(agent, "/documents/track-parcel/files"),
        "proposals": only(call(person, "/proposals"), "id", "status", "revision", "decisions"),
        "search": only(found, "id", "text", "metadata"),
        "record": call(person, f"/records/{found['results'][0]['id']}"),
        "facts": only(call(agent, "/records/facts", hers), "id", "key", "text"),
        "erased": call(agent, "/records/search", {"subject": "cust-bob", "query": "moved"}),
    }


def is_signed_in(cookie):
    from django.contrib.sessions.models import Session

    Session.objects.update(expire_date=timezone.now() + timedelta(days=1))
    browser = Client(headers={"Cookie": f"mnemogate_session={cookie}"})
    return browser.get("/w/acme/documents").status_code == 200


def main(keys, cookie=None, **_):
    start()
    from memory.workspaces.models import Key
    from tests.audit.support import audit

    Key.objects.update(expires_at=timezone.now() + timedelta(days=1))
    found = answers(**keys)
    before = audit("verify", "acme")
    revocation = {"entry": found["documents"][0]["entries"][1]["id"], "reason": "It still works."}
    version = call(keys["person"], "/documents/rules/revoke", revocation)["version"]
    return {
        "answers": found,
        "version": version,
        "audits": [before, audit("verify", "acme")],
        "signed in": cookie and is_signed_in(cookie),
    }


if __name__ == "__main__":
    print(json.dumps(main(**json.load(sys.stdin))))
