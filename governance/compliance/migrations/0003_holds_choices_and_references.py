import functools

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import audit.ids


class Migration(migrations.Migration):
    dependencies = [
        ("compliance", "0002_items_follow_renamed_models"),
        ("workspaces", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="disclosedrecord",
            name="created_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="disclosure",
            name="purpose",
            field=models.CharField(default="as training data", max_length=60),
        ),
        migrations.AddField(
            model_name="item",
            name="undecided",
            field=models.CharField(
                blank=True,
                choices=[
                    ("ordinary", "It matches an ordinary word or a short number"),
                    (
                        "someone-else",
                        "It may stand for the longer name of another known person",
                    ),
                    ("locked", "It is locked, and only an agent's word ties it to this person"),
                    (
                        "other-agent",
                        "It steers other agents than the one that tied it to this person",
                    ),
                ],
                max_length=12,
            ),
        ),
        migrations.AddField(
            model_name="subjectrequest",
            name="accepted",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="subjectrequest",
            name="offers",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="subjectrequest",
            name="withheld",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="subjectrequest",
            name="reference",
            field=models.CharField(blank=True, max_length=100),
        ),
        migrations.AlterField(
            model_name="item",
            name="why",
            field=models.CharField(
                choices=[
                    ("tagged", "Kept under their id"),
                    ("mention", "Mentions them"),
                    ("derived", "Derives from their data"),
                ],
                max_length=10,
            ),
        ),
        migrations.CreateModel(
            name="Hold",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=functools.partial(audit.ids.new_id, *("hld",), **{}),
                        editable=False,
                        max_length=40,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("reason", models.TextField()),
                ("placed_by", models.CharField(blank=True, max_length=40)),
                ("placed_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("lifted_at", models.DateTimeField(null=True)),
                (
                    "subject",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="holds",
                        to="workspaces.subject",
                    ),
                ),
            ],
        ),
    ]
