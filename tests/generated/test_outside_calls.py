"""Every route, job and routine, with every outside service set up, under the suite's guard."""

from dataclasses import replace
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction

from audit import snapshot
from audit.archive import archive
from governance.evaluation.actions.endpoints import set_endpoint
from governance.forges.actions import set_forge
from governance.notifications.models import Channel
from memory import embedder
from memory.jobs.models import Job
from memory.jobs.queue import enqueue
from memory.jobs.registry import JOB_TYPES, ROUTINES, service_of
from memory.jobs.runner import drain
from memory.records import embedding
from memory.web import encryption, outbound
from memory.workspaces.locking import locked, writing
from memory.workspaces.models import User
from mnemogate.runtime.thread_pools import CALLING_OUT, EMERGENCY, pool_for
from tests.evaluation.support import CALM, as_both_judges, example_agent, set_up
from tests.generated.isolation import rolled_back
from tests.generated.routes import LINES
from tests.support import outside_calls
from tests.support.embedders import by_letters

pytestmark = [pytest.mark.django_db, pytest.mark.one_database]

#: The sandbox replaces it.
CONNECTED = outbound._connected
#: The embedder is not among these, since a hurried call to it may be made from any thread.
SERVICES = {"memory.web.outbound.post", "EmailMessage.send", "Archive.read", "Archive.write"}
ASKS_THE_EMBEDDER = "EndpointEmbedder.embed"


@pytest.fixture
def connected(scene, serve, settings, monkeypatch):
    world = scene.world
    monkeypatch.setattr(outbound, "_connected", CONNECTED)
    monkeypatch.setattr(embedding, "LULL", timedelta(0))
    settings.EMBEDDER = f"{serve(by_letters).url}#letters"
    assert embedder.current()
    settings.SENDS_MAIL, settings.AUDIT_ARCHIVE_DAYS = True, 0
    User.objects.filter(email="").update(email="someone@example.org")
    for use in ("judge", "reflection"):
        set_up(world, use, serve(as_both_judges(lambda _: CALM)))
    set_endpoint(world.operator, "runner", serve(example_agent).url)
    other = serve(lambda call: {"id": 1, "state": "pending", "status": "pending"})
    set_forge(world.admin.actor, "support", kind="gitea", url=f"{other.url}/a/b", token="t0ken")
    Channel.objects.update(encrypted_url=encryption.encrypt(other.url))
    assert archive(world.workspace.id)
    return scene


@pytest.fixture
def ran(monkeypatch, settings):
    """The names of the jobs that ran. One that calls out must have said whom it calls."""
    names, undeclared = set(), set()

    def noting(name, work):
        def run(*ids):
            service = service_of(work, *ids)
            with outside_calls.noting_calls() as made:
                work.run(*ids)
            names.add(name)
            # A folder stands in for the bucket.
            is_archive = name == "integrity.verify"
            is_slow = SERVICES & set(made) or (ASKS_THE_EMBEDDER in made and "quick" not in ids)
            if is_slow and not (service or is_archive):
                undeclared.add(name)

        return replace(work, run=run)

    for registry in (JOB_TYPES, ROUTINES):
        for name, work in registry.items():
            monkeypatch.setitem(registry, name, noting(name, work))
    yield names
    assert not undeclared, "Register these with calls=."


def send(scene, line):
    people = ["admin", "compliance", "reviewer", "agent", *sorted(line.allowed)]
    client = scene.client(next(each for each in people if each in line.allowed), is_api=line.is_api)
    path, body = scene.filled(line.path), scene.filled(line.body)
    options = {"content_type": "application/json"} if line.is_api and line.method != "GET" else {}
    for field, value in body.items():
        if isinstance(value, tuple):
            body[field] = SimpleUploadedFile(*value)
    call = getattr(client, line.method.lower())
    with outside_calls.noting_calls() as made:
        response = call(path, body, headers={"Idempotency-Key": "once"}, **options)
        response.getvalue()
    assert response.status_code < 500, line
    return pool_for(line.method, path), set(made)


def test_no_route_or_job_calls_out_in_a_transaction_or_on_a_shared_thread(connected, ran):
    scene, pools, drained, misplaced = connected, set(), set(), []
    for line in LINES:
        with rolled_back():
            pool, made = send(scene, line)
            pools.add(pool if made & SERVICES else None)
            if (made & SERVICES and pool not in CALLING_OUT) or (
                pool == EMERGENCY and ASKS_THE_EMBEDDER in made
            ):
                misplaced.append(f"{line}: {made}")
            # Each kind of job once, which keeps this short.
            kinds = {(job.name, *job.arguments[1:]) for job in Job.objects.all()}
            if not kinds <= drained:
                drained |= kinds
                drain()
    assert not misplaced, "See mnemogate/runtime/thread_pools.py."
    # tests/accounts signs in with a real provider, under the same guard.
    assert pools >= CALLING_OUT.keys() - {"sso"}

    world = scene.world
    for name, target in {
        "proposals.drill": world.agent.holder.id,
        "accounts.mail_reset": scene.ids["user"],
        "importers.write": scene.ids["import"],
        "reflection.revise": world.workspace.id,
    }.items():
        enqueue(name, target, workspace=world.workspace.id)
    for routine in ROUTINES.values():
        routine.run()
    drain()
    assert ran == JOB_TYPES.keys() | ROUTINES.keys(), "Have a route, or this test, start the rest."


def test_the_guard_tells_the_products_transactions_from_the_tests(scene, closed_port):
    def is_noticed(call):
        with pytest.raises(outbound.CallFailed):
            call(f"http://127.0.0.1:{closed_port}", b"", {}, seconds=1, attempts=1)
        found, outside_calls.violations[:] = outside_calls.violations[:], []
        return bool(found)

    assert not is_noticed(outbound.post)
    with transaction.atomic():
        assert not is_noticed(outbound.post)
    for block in (locked(scene.world.workspace), writing("any"), snapshot.read_snapshot()):
        with block:
            assert is_noticed(outbound.post)
    assert not is_noticed(outbound.post)
