"""Seals a log of the given size, then times each operation that is named on standard input."""

import os
import random
import sys
import time
from collections.abc import Callable
from functools import partial
from unittest.mock import patch

import django
from django.db import connection

os.environ["DJANGO_SETTINGS_MODULE"] = "mnemogate.settings"
django.setup()

from audit import (  # noqa: E402
    bundles,
    merkle,
    read_log,
    sealer,
    signing_key,
)
from audit.checkpoints import LogCheckpoint  # noqa: E402
from audit.hashes import StoredHashes  # noqa: E402
from audit.ids import new_id  # noqa: E402
from audit.models import Event  # noqa: E402

WORKSPACE = new_id("wsp")
KEY = signing_key.verifier_key(WORKSPACE)
# A proof is shorter than a time slice, so on busy cores the wall clock measures the scheduler.
# PostgreSQL's share of the work is in another process, which only the wall clock sees.
_clock = time.process_time if connection.vendor == "sqlite" else time.perf_counter
_AT_ONCE = 10_000
_COPY_EVENTS = f"""
    INSERT INTO audit_event (workspace, name, at, actor, via, target, document, correlation, data)
    SELECT workspace, name, at, actor, via, target, document, correlation, data
    FROM audit_event ORDER BY id LIMIT {_AT_ONCE}
"""
_chooser = random.Random(0)


def seal(count: int) -> float:
    actor, request = new_id("agt"), new_id("cor")
    Event.objects.bulk_create(
        Event(
            workspace=WORKSPACE,
            name="record.written",
            actor=actor,
            via="key",
            target=new_id("rec"),
            correlation=request,
            data={"kind": "episode"},
        )
        for _ in range(count)
    )
    began = _clock()
    for workspace_id in sealer.waiting():
        sealer.seal(workspace_id)
    return _clock() - began


def prove_event() -> float:
    began = _clock()
    note = read_log.latest_note(WORKSPACE)
    leaf = _chooser.randrange(LogCheckpoint.unverified(note).size)
    bundles.verify(read_log.proof_bundle(WORKSPACE, note, leaf), KEY)
    return _clock() - began


def prove_growth() -> float:
    fetch = StoredHashes(WORKSPACE).fetch
    new = LogCheckpoint.unverified(read_log.latest_note(WORKSPACE))
    old = merkle.Frontier(_chooser.randrange(1, new.size), fetch)
    began = _clock()
    proof = merkle.consistency_proof(old.size, new.size, fetch)
    merkle.verify_consistency(old.size, new.size, old.root, new.root, proof)
    return _clock() - began


def fill(size: int) -> None:
    seal(_AT_ONCE)
    with patch.object(sealer, "BATCH", _AT_ONCE), connection.cursor() as cursor:
        for _ in range(size // _AT_ONCE - 1):
            cursor.execute(_COPY_EVENTS)
            sealer.seal(WORKSPACE)


def main() -> None:
    fill(int(sys.argv[1]))
    operations: dict[str, Callable[[], float]] = {
        "seal_one": partial(seal, 1),
        "seal_twenty": partial(seal, 20),
        "prove_event": prove_event,
        "prove_growth": prove_growth,
    }
    for line in sys.stdin:
        print(operations[line.strip()](), flush=True)


if __name__ == "__main__":
    main()
