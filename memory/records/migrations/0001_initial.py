import functools

import django.db.models.deletion
import django.db.models.functions.comparison
import django.utils.timezone
from django.db import migrations, models

import audit.ids
import memory.documents.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("workspaces", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Record",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=functools.partial(audit.ids.new_id, *("rec",), **{}),
                        editable=False,
                        max_length=40,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("number", models.PositiveBigIntegerField()),
                ("changed", models.PositiveBigIntegerField()),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("episode", "Episode"),
                            ("fact", "Fact"),
                            ("summary", "Summary"),
                            ("relation", "Relation"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("live", "Live"),
                            ("quarantined", "Quarantined"),
                            ("superseded", "Superseded"),
                            ("retracted", "Retracted"),
                        ],
                        default="live",
                        max_length=12,
                    ),
                ),
                (
                    "hold",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("override", "It reads like an attempt to override the agent's rules."),
                            ("hidden-characters", "It hides characters."),
                            ("no-subject", "It has no subject, so every user's runs would see it."),
                            (
                                "derived",
                                "It derives from a record that is quarantined or was struck out.",
                            ),
                            ("retracted-before", "It repeats a record that a person retracted."),
                        ],
                        max_length=20,
                    ),
                ),
                ("restricted", models.BooleanField(default=False)),
                ("text", models.TextField()),
                ("key", models.CharField(blank=True, max_length=255)),
                ("thread", models.CharField(blank=True, max_length=255)),
                ("metadata", models.JSONField(default=dict)),
                ("head", models.CharField(blank=True, max_length=255)),
                ("predicate", models.CharField(blank=True, max_length=255)),
                ("tail", models.CharField(blank=True, max_length=255)),
                ("author", models.CharField(max_length=40)),
                ("run", models.CharField(blank=True, max_length=40)),
                (
                    "source",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("user", "User"),
                            ("web", "Web"),
                            ("tool", "Tool"),
                            ("agent", "Agent"),
                            ("operator", "Operator"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "trust",
                    models.PositiveSmallIntegerField(
                        choices=[(0, "untrusted"), (1, "reported"), (2, "trusted")]
                    ),
                ),
                ("is_echo", models.BooleanField(default=False)),
                ("is_restored", models.BooleanField(default=False)),
                ("importance", models.FloatField(default=0.5)),
                ("repeats", models.PositiveIntegerField(default=0)),
                ("fingerprint", models.CharField(blank=True, max_length=64)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("occurred_at", models.DateTimeField()),
                ("expires_at", models.DateTimeField(null=True)),
                ("live_from", models.DateTimeField(null=True)),
                ("live_until", models.DateTimeField(null=True)),
                ("decided_by", models.CharField(blank=True, max_length=40)),
                ("reason", models.TextField(blank=True)),
                ("terms", models.BinaryField()),
                ("vector", models.BinaryField(null=True)),
                ("embedder", models.CharField(blank=True, max_length=16)),
                (
                    "workspace",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="records",
                        to="workspaces.workspace",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Derivation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "origin",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="uses",
                        to="records.record",
                    ),
                ),
                (
                    "record",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="derivations",
                        to="records.record",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Scope",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=functools.partial(audit.ids.new_id, *("scp",), **{}),
                        editable=False,
                        max_length=40,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("clock", models.PositiveBigIntegerField(default=0)),
                (
                    "stamp",
                    models.CharField(default=memory.documents.models.new_stamp, max_length=16),
                ),
                (
                    "agent",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="scopes",
                        to="workspaces.agent",
                    ),
                ),
                (
                    "subject",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="scopes",
                        to="workspaces.subject",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="record",
            name="scope",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="records",
                to="records.scope",
            ),
        ),
        migrations.AddIndex(
            model_name="scope",
            index=models.Index(fields=["agent", "subject"], name="records_sco_agent_i_950ad7_idx"),
        ),
        migrations.AddConstraint(
            model_name="scope",
            constraint=models.UniqueConstraint(
                models.F("agent"),
                django.db.models.functions.comparison.Coalesce("subject", models.Value("")),
                name="one_scope_per_agent_and_subject",
            ),
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(fields=["scope", "changed"], name="records_rec_scope_i_ce5ea9_idx"),
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(fields=["workspace", "id"], name="records_rec_workspa_79ac9c_idx"),
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(fields=["workspace", "created_at"], name="records_by_day"),
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(fields=["workspace", "embedder"], name="records_by_embedder"),
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(
                models.F("scope"),
                models.F("key"),
                condition=models.Q(("key", ""), _negated=True),
                name="records_by_key",
            ),
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(
                models.F("fingerprint"),
                condition=models.Q(("fingerprint", ""), _negated=True),
                name="records_by_fingerprint",
            ),
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(
                models.F("run"),
                condition=models.Q(("run", ""), _negated=True),
                name="records_by_run",
            ),
        ),
        migrations.AddIndex(
            model_name="record",
            index=models.Index(
                models.F("workspace"),
                condition=models.Q(("status", "quarantined")),
                name="records_in_quarantine",
            ),
        ),
        migrations.AddConstraint(
            model_name="record",
            constraint=models.UniqueConstraint(
                models.F("scope"),
                models.F("key"),
                condition=models.Q(("status", "live"), models.Q(("key", ""), _negated=True)),
                name="one_live_fact_per_key",
            ),
        ),
    ]
