from datetime import timedelta

from django.db import connection
from django.utils import timezone

from audit.models import Event
from governance.compliance.integrity import verification
from tests.support.commands import run


def faults(world):
    return " ".join(map(str, verification.verify(world.workspace.id).faults))


def events(world):
    return Event.objects.filter(workspace=world.workspace.id)


def add_events(workspace_id, count, *, days_ago=0):
    at = timezone.now() - timedelta(days=days_ago)
    Event.objects.bulk_create(
        Event(workspace=workspace_id, name="test.noted", at=at, data={"n": n}) for n in range(count)
    )


def sql(statement, *parameters):
    with connection.cursor() as cursor:
        cursor.execute(statement, parameters)


def audit(verb, workspace, *options):
    return run("audit", verb, "--workspace", workspace, *options)
