"""A subject's one legal hold becomes the first of their holds."""

from typing import Any

from django.apps.registry import Apps
from django.db import migrations


def copy_holds(apps: Apps, _editor: object) -> None:
    subjects: Any = apps.get_model("workspaces", "Subject").objects
    hold = apps.get_model("compliance", "Hold")
    hold.objects.bulk_create(
        hold(
            id=subject.pk.replace("sub_", "hld_"),
            subject_id=subject.pk,
            reason=subject.hold_reason,
            placed_at=subject.held_at,
        )
        for subject in subjects.exclude(held_at=None)
    )


class Migration(migrations.Migration):
    dependencies = [("compliance", "0003_holds_choices_and_references")]
    run_before = [("workspaces", "0002_vouched_identifiers_and_holds")]

    operations = [migrations.RunPython(copy_holds)]
