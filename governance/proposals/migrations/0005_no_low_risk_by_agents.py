from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models import Q


def raise_risk(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """What still waits was called low risk on the strength of patterns alone."""
    by_machine = Q(agent__isnull=False) | (Q(proposer="system") & ~Q(purpose="rollback"))
    waiting = apps.get_model("proposals", "Proposal").objects.exclude(
        status__in=["applied", "rejected", "withdrawn", "expired"]
    )
    waiting.filter(by_machine, risk="low", subject=None).update(risk="medium")


class Migration(migrations.Migration):
    dependencies = [("proposals", "0004_proposal_restores")]

    operations = [migrations.RunPython(raise_risk, migrations.RunPython.noop)]
