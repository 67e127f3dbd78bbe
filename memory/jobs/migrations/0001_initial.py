import functools

from django.db import migrations, models

import audit.ids


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=functools.partial(audit.ids.new_id, *("job",), **{}),
                        editable=False,
                        max_length=40,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("workspace", models.CharField(db_index=True, max_length=40)),
                ("lane", models.CharField(blank=True, default="", max_length=40)),
                ("name", models.CharField(max_length=60)),
                ("arguments", models.JSONField()),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("due_at", models.DateTimeField(db_index=True)),
                ("held_until", models.DateTimeField()),
            ],
            options={
                "indexes": [models.Index(fields=["lane", "held_until"], name="jobs_by_lane")],
            },
        ),
    ]
