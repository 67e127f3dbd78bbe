"""Seals a log of the given size, then times each operation that is named on standard input."""

import os
import random
import sys
import time
from collections.abc import Callable
from functools import partial

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "mnemogate.settings"
django.setup()

from audit import bundles, merkle, reading, sealer, signing  # noqa: E402
from audit.checkpoints import Checkpoint  # noqa: E402
from audit.hashes import StoredHashes  # noqa: E402
from audit.ids import new_id  # noqa: E402
from audit.models import Event  # noqa: E402

WORKSPACE = new_id("wsp")
KEY = signing.verifier_key(WORKSPACE)
_AT_ONCE = 10_000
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
    began = time.perf_counter()
    for workspace_id in sealer.waiting():
        sealer.seal(workspace_id)
    return time.perf_counter() - began


def prove_event() -> float:
    began = time.perf_counter()
    note = reading.latest_note(WORKSPACE)
    leaf = _chooser.randrange(Checkpoint.unverified(note).size)
    bundles.verify(reading.proof_bundle(WORKSPACE, note, leaf), KEY)
    return time.perf_counter() - began


def prove_growth() -> float:
    fetch = StoredHashes(WORKSPACE).fetch
    new = Checkpoint.unverified(reading.latest_note(WORKSPACE))
    old = merkle.Frontier(_chooser.randrange(1, new.size), fetch)
    began = time.perf_counter()
    proof = merkle.consistency_proof(old.size, new.size, fetch)
    merkle.verify_consistency(old.size, new.size, old.root, new.root, proof)
    return time.perf_counter() - began


def main() -> None:
    for _ in range(int(sys.argv[1]) // _AT_ONCE):
        seal(_AT_ONCE)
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
