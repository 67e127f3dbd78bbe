import io
import json
import logging
import threading

import pytest
from django.test import Client

from memory.records_api.write import RecordsView
from mnemogate.runtime import logs
from tests.support.world import ok

TEXT, SUBJECT, LINK = "marker-of-memory", "marker-of-a-subject", "marker-of-a-link"
RECORD = {"kind": "fact", "text": TEXT, "subject": SUBJECT}


@pytest.fixture(params=[logs.JsonFormatter, logs.Formatter])
def log(request, caplog):
    caplog.set_level(logging.INFO, "mnemogate.requests")
    handler = logging.StreamHandler(io.StringIO())
    handler.setFormatter(request.param())
    logging.getLogger().addHandler(handler)
    yield handler.stream
    logging.getLogger().removeHandler(handler)


def fail(*given, **_):
    raise ValueError(TEXT, SUBJECT, given)


def test_no_memory_subject_key_or_link_is_logged(world, log, monkeypatch):
    agent, stranger = world.agent, Client(enforce_csrf_checks=True, raise_request_exception=False)
    agent.api.raise_request_exception = False
    ok(agent.post("/records", RECORD))
    agent.get(f"/documents/{TEXT}?at={SUBJECT}", headers={"X-Request-ID": TEXT})
    assert stranger.get(f"/nowhere/{LINK}").status_code == 404
    assert stranger.post(f"/sign-in/{LINK}").status_code == 403
    assert stranger.get("/healthz", headers={"Host": TEXT}).status_code == 400
    with monkeypatch.context() as patch:
        patch.setattr("memory.workspaces.hashing.hashlib.sha256", fail)
        assert stranger.get(f"/sign-in/{LINK}").status_code == 500
    monkeypatch.setattr(RecordsView, "perform", fail)
    failed = agent.post("/records", RECORD)

    written = log.getvalue()
    assert "marker-of" not in written
    assert agent.key not in written
    assert "in fail" in written
    assert written.count(failed["X-Request-ID"]) == 2, "the traceback and the request's own line"


def test_nor_by_a_dying_thread_or_the_server(log, monkeypatch):
    monkeypatch.setattr(threading, "excepthook", threading.excepthook)
    logs.capture_threads()
    thread = threading.Thread(target=fail)
    thread.start()
    thread.join()
    logging.getLogger("_granian.utils").error(f"Application callable raised an exception\n{TEXT}")
    assert "ValueError" in log.getvalue()
    assert TEXT not in log.getvalue()


@pytest.mark.parametrize("proxies", [0, 1])
def test_a_request_is_one_object_with_the_id_of_a_trusted_proxy(world, caplog, settings, proxies):
    settings.PROXIES, given = proxies, "0123456789abcdef" * 2
    caplog.set_level(logging.INFO, "mnemogate.requests")
    caplog.handler.setFormatter(logs.JsonFormatter())
    answer = world.agent.get("/documents/none", headers={"X-Request-ID": given})
    line = json.loads(caplog.text)
    assert line["request_id"] == answer["X-Request-ID"]
    assert (line["request_id"] == given) == bool(proxies)
    assert (line["status"], line["actor"]) == (404, world.agent.holder.id)
    assert line["route"].startswith("/api/v1/documents/<")
