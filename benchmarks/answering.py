"""Fills a workspace with this many records, then exports and erases a subject of it."""

import json
import os
import sys
import time
import tracemalloc

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "mnemogate.settings"
django.setup()

from audit.ids import new_id  # noqa: E402
from governance.compliance.models import RequestStatus, RequestType  # noqa: E402
from governance.compliance.rights import actions  # noqa: E402
from memory.jobs.runner import drain  # noqa: E402
from memory.records.actions.write import write  # noqa: E402
from memory.records.drafts import RecordDraft  # noqa: E402
from memory.records.models import RecordKind  # noqa: E402
from memory.workspaces.actions import agents, members, subjects, workspaces  # noqa: E402
from memory.workspaces.actors import Actor, Via  # noqa: E402

_AT_ONCE = 500
_OTHER_SUBJECTS = 20


def filled(size: int) -> Actor:
    """Of 100 records, 50 are Ann's, 4 mention her, and 4 derive from those. Gives an officer."""
    admin = workspaces.create_workspace(None, new_id("wsp"))
    agent = agents.create_agent(admin, "support")
    writer = Actor.of_agent(agent)
    subjects.ensure_subject(writer, "cust-ann", ["Ann Lee", "ann@example.org", "+44 20 7946 0958"])

    def said(count: int, subject: str, by: str = "A customer") -> list[RecordDraft]:
        texts = (
            f"{by} asked on day {n} why the parcel was late, and by when." for n in range(count)
        )
        return [RecordDraft(kind=RecordKind.EPISODE, text=t, subject=subject) for t in texts]

    for batch in range(size // _AT_ONCE):
        other = f"cust-{batch % _OTHER_SUBJECTS}"
        write(writer, agent, said(250, "cust-ann") + said(210, other))
        derived = [
            RecordDraft(kind=RecordKind.SUMMARY, text="A late parcel.", derived_from=[each.id])
            for each in write(writer, agent, said(20, other, "Ann Lee"))
        ]
        write(writer, agent, derived)
    return Actor.person(members.add_member(admin, new_id("usr"), ["compliance"]), Via.TOKEN)


def answer(officer: Actor, kind: str) -> float:
    request = actions.register(officer, RequestType(kind), "cust-ann")
    actions.execute(officer, request.id)
    began = time.process_time()
    drain()
    seconds = time.process_time() - began
    request.refresh_from_db()
    assert request.status == RequestStatus.COMPLETED
    return seconds


def main() -> None:
    figures: dict[str, dict[str, list[float]]] = {
        kind: {"seconds": [], "megabytes": []} for kind in ("access", "erasure")
    }
    warming_up = filled(_AT_ONCE)
    for kind in figures:
        answer(warming_up, kind)
    officer = filled(int(sys.argv[1]))
    for kind, taken in figures.items():
        taken["seconds"].append(answer(officer, kind))
    # Tracing slows the work, so it has a turn of its own.
    officer = filled(int(sys.argv[1]))
    for kind, taken in figures.items():
        tracemalloc.start()
        answer(officer, kind)
        taken["megabytes"].append(tracemalloc.get_traced_memory()[1] / 1e6)
        tracemalloc.stop()
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
