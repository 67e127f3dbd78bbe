"""Times requests for a person with one record, among other people's checkpoints or ids."""

import json
import os
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from random import Random

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "mnemogate.settings"
django.setup()

from audit.ids import new_id  # noqa: E402
from governance.compliance.models import RequestStatus, RequestType  # noqa: E402
from governance.compliance.rights import actions, execution  # noqa: E402
from memory.jobs.models import Job  # noqa: E402
from memory.records.actions.write import write  # noqa: E402
from memory.records.drafts import RecordDraft  # noqa: E402
from memory.records.models import RecordKind  # noqa: E402
from memory.runs.models import Checkpoint, Run  # noqa: E402
from memory.workspaces.actions import agents, members, subjects, workspaces  # noqa: E402
from memory.workspaces.actors import Actor, Via  # noqa: E402
from memory.workspaces.models import Identifier, Subject  # noqa: E402
from mnemogate.management.base import operator_in  # noqa: E402

ROUNDS = 5
CHECKPOINTS, CHECKPOINT_BYTES = 1_000, 100_000
_SAID = [
    "Where",
    "is",
    "my",
    "parcel?",
    "Anne",
    "said",
    "it",
    "left",
    "Leeds",
    "on",
    "12",
    "May,",
    "order",
    "4471-B.",
    "Thanks,",
    "René.",
]

Times = dict[str, list[float]]


def timed(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def made_up_word(random: Random) -> str:
    return "".join(random.choice("bdfgklmnprstv") + random.choice("aeiou") for _ in range(3))


class Office:
    def __init__(self, admin: Actor) -> None:
        self.agent = agents.create_agent(admin, "crowds")
        member = members.add_member(admin, new_id("usr"), ["compliance"])
        self.officer = Actor.person(member, Via.TOKEN)

    def answer(self, kind: str) -> float:
        """Up to the purge, which rewrites the database whoever was erased."""
        writer = Actor.of_agent(self.agent)
        subjects.ensure_subject(writer, "cust-ann", ["Ann Lee", "ann@example.org", "020 7946 0958"])
        said = "I asked Bob Marsh, on 020 7946 0321, why my parcel was late."
        write(
            writer,
            self.agent,
            [RecordDraft(kind=RecordKind.EPISODE, text=said, subject="cust-ann")],
        )
        request = actions.register(self.officer, RequestType(kind), "cust-ann")
        actions.execute(self.officer, request.id)
        seconds = timed(partial(execution.carry_out, request.id))
        request.refresh_from_db()
        assert request.status in (RequestStatus.PURGING, RequestStatus.COMPLETED)
        Job.objects.all().delete()
        return seconds


def among_checkpoints(slug: str) -> Times:
    office, random = Office(operator_in(slug)), Random(0)
    where = {"workspace": office.agent.workspace, "agent": office.agent}
    for _ in range(CHECKPOINTS):
        run = Run.objects.create(**where, budget=0, tokens=0, trust=1)
        said = (" ".join(random.choices(_SAID, k=40)) for _ in range(CHECKPOINT_BYTES // 200))
        state = json.dumps([{"role": "user", "content": each} for each in said]).encode()
        Checkpoint.objects.create(run=run, data=state[:CHECKPOINT_BYTES])

    def read() -> int:
        return sum(
            len(data) for data in Checkpoint.objects.values_list("data", flat=True).iterator(50)
        )

    assert read() == CHECKPOINTS * CHECKPOINT_BYTES
    times = defaultdict(list)
    for _ in range(ROUNDS):
        times["read"].append(timed(read))
        times["erasure"].append(office.answer("erasure"))
        times["purge"].append(timed(execution.purge_and_complete))
    return times


def among_subjects(size: str) -> Times:
    """Each has an id, a name, an e-mail address and a phone number."""
    office, random = Office(workspaces.create_workspace(None, new_id("wsp"))), Random(0)
    workspace = office.agent.workspace
    others = [Subject(workspace=workspace, external_id=f"cus_{n}") for n in range(int(size))]
    for subject in Subject.objects.bulk_create(others):
        first, last = made_up_word(random), made_up_word(random)
        phone = f"+44 7700 {random.randrange(10**6):06}"
        Identifier.objects.bulk_create(
            Identifier(subject=subject, text=text, reporter=office.agent.id)
            for text in (f"{first} {last}".title(), f"{first}.{last}@example.org", phone)
        )
    times = defaultdict(list)
    for _ in range(ROUNDS):
        for kind in ("access", "erasure"):
            times[kind].append(office.answer(kind))
    return times


if __name__ == "__main__":
    measure = {"checkpoints": among_checkpoints, "subjects": among_subjects}[sys.argv[1]]
    print(json.dumps(measure(sys.argv[2])))
