"""Promise 4, for records and runs: a change and its event commit together."""

import pytest
from django.db import connection

from audit.models import Event
from tests.records.support import OVERRIDE, draft, start, write
from tests.support import tables
from tests.support.world import SKILL, ok

#: For each event, who causes it and with which request.
CHANGES = {
    "record.written": ("agent", "/records", draft("zanzibar", key="city")),
    "record.quarantined": ("agent", "/records", draft("zanzibar", subject=None)),
    "record.repeated": ("agent", "/records", draft("York", key="city")),
    "record.released": ("reviewer", "/records/{held}/release", {"reason": "zanzibar"}),
    "record.retracted": ("officer", "/records/{fact}/retract", {"reason": "zanzibar"}),
    "record.restored": ("reviewer", "/records/{fact}/undo", {}),
    "run.started": ("agent", "/runs", {"query": "zanzibar", "subject": "ann"}),
    "run.skill_opened": ("agent", "/runs/{run}/skills", {"skill": "track-parcel"}),
    "run.state_changed": ("agent", "/runs/{run}/scratchpad", {"values": {"zanzibar": 1}}),
    "run.checkpointed": ("agent", "/runs/{run}/checkpoints", {"base64": "", "label": "zanzibar"}),
    "run.handed_over": ("agent", "/runs/{run}/handover", {"agent": "support"}),
    "run.ended": ("agent", "/runs/{run}/end", {}),
    "run.outcome_reported": ("reviewer", "/runs/{run}/outcomes", {"score": 1, "source": "human"}),
}


def failing_to_log(name):
    def execute_or_fail(execute, sql, parameters, many, context):
        if sql.startswith(f'INSERT INTO "{Event._meta.db_table}"') and name in str(parameters):
            raise OSError("The disk is full.")
        return execute(sql, parameters, many, context)

    return connection.execute_wrapper(execute_or_fail)


@pytest.mark.parametrize("name", CHANGES)
def test_a_change_and_its_event_commit_together(world, name):
    who, path, body = CHANGES[name]
    if "skill" in body:
        world.document("track-parcel", "skill", text=SKILL)
    write(world.agent, "Leeds", key="city")
    fact, held = write(world.agent, "York", key="city"), write(world.agent, OVERRIDE)
    path = path.format(fact=fact["id"], held=held["id"], run=start(world.agent)["id"])
    caller = getattr(world, who)
    caller.read("/status")  # a key's first use is noted

    before = tables.contents()
    with failing_to_log(name), pytest.raises(OSError, match="disk"):
        caller.post(path, body)
    assert tables.contents() == before

    ok(caller.post(path, body))
    assert Event.objects.filter(name=name).latest("id").actor == caller.actor.id
    assert Event._meta.db_table not in tables.holding("zanzibar")
