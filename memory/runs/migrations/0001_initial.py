import functools

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import audit.ids


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("documents", "0001_initial"),
        ("records", "0001_initial"),
        ("workspaces", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Run",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=functools.partial(audit.ids.new_id, *("run",), **{}),
                        editable=False,
                        max_length=40,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("query", models.TextField(blank=True)),
                ("budget", models.PositiveIntegerField()),
                ("tokens", models.PositiveIntegerField()),
                (
                    "trust",
                    models.PositiveSmallIntegerField(
                        choices=[(0, "untrusted"), (1, "reported"), (2, "trusted")]
                    ),
                ),
                ("scratchpad", models.JSONField(default=dict)),
                ("window", models.JSONField(default=list)),
                ("summary", models.TextField(blank=True)),
                ("resumed", models.CharField(blank=True, max_length=40)),
                ("restricted", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("active_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("ended_at", models.DateTimeField(null=True)),
                (
                    "agent",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="runs",
                        to="workspaces.agent",
                    ),
                ),
                (
                    "handed_to",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="workspaces.agent",
                    ),
                ),
                (
                    "subject",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="runs",
                        to="workspaces.subject",
                    ),
                ),
                (
                    "workspace",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="runs",
                        to="workspaces.workspace",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Outcome",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=functools.partial(audit.ids.new_id, *("out",), **{}),
                        editable=False,
                        max_length=40,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("test", "Test"),
                            ("human", "Human"),
                            ("judge", "Judge"),
                            ("metric", "Metric"),
                        ],
                        max_length=10,
                    ),
                ),
                ("reporter", models.CharField(max_length=40)),
                ("score", models.FloatField()),
                ("used", models.JSONField(default=list)),
                ("reported_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="outcomes",
                        to="runs.run",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Checkpoint",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=functools.partial(audit.ids.new_id, *("ckp",), **{}),
                        editable=False,
                        max_length=40,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("label", models.CharField(blank=True, max_length=255)),
                ("data", models.BinaryField()),
                ("restricted", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="checkpoints",
                        to="runs.run",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ServedRecord",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("explanation", models.JSONField()),
                (
                    "record",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="servings",
                        to="records.record",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="records",
                        to="runs.run",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="ServedVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveIntegerField()),
                ("opened", models.JSONField(default=list)),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="servings",
                        to="documents.document",
                    ),
                ),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="versions",
                        to="runs.run",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="ThreadPart",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("thread", models.CharField(max_length=255)),
                ("namespace", models.TextField(blank=True)),
                ("step", models.CharField(max_length=255)),
                ("name", models.CharField(blank=True, max_length=255)),
                (
                    "checkpoint",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="part",
                        to="runs.checkpoint",
                    ),
                ),
            ],
            options={
                "verbose_name": "place of a checkpoint",
            },
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(fields=["workspace", "id"], name="runs_run_workspa_947568_idx"),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(fields=["agent", "created_at"], name="runs_by_day"),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(
                models.F("active_at"),
                condition=models.Q(("ended_at", None)),
                name="runs_still_open",
            ),
        ),
        migrations.AddConstraint(
            model_name="outcome",
            constraint=models.UniqueConstraint(
                models.F("run"),
                models.F("source"),
                models.F("reporter"),
                name="one_outcome_per_reporter",
            ),
        ),
        migrations.AddIndex(
            model_name="servedversion",
            index=models.Index(fields=["document", "version", "id"], name="servings_by_version"),
        ),
        migrations.AddIndex(
            model_name="threadpart",
            index=models.Index(fields=["thread", "step"], name="thread_parts_by_step"),
        ),
    ]
