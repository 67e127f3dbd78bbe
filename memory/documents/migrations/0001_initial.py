import functools

import django.db.models.deletion
import django.db.models.functions.comparison
import django.db.models.manager
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import audit.digests
import audit.ids
import memory.documents.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        ("workspaces", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Document",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=functools.partial(audit.ids.new_id, *("doc",), **{}),
                        editable=False,
                        max_length=40,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("rulebook", "rulebook"),
                            ("core", "core block"),
                            ("skill", "skill"),
                            ("setting", "setting"),
                        ],
                        max_length=10,
                    ),
                ),
                ("version", models.PositiveIntegerField(default=0)),
                ("baseline", models.PositiveIntegerField(default=1)),
                (
                    "stamp",
                    models.CharField(default=memory.documents.models.new_stamp, max_length=16),
                ),
                ("experiment", models.CharField(blank=True, max_length=40)),
                ("path", models.CharField(blank=True, max_length=255)),
                ("encoding", models.CharField(default="utf-8", max_length=20)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("updated_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("retired_at", models.DateTimeField(null=True)),
                ("agents", models.ManyToManyField(related_name="documents", to="workspaces.agent")),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="own_documents",
                        to="workspaces.agent",
                    ),
                ),
                (
                    "subject",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="documents",
                        to="workspaces.subject",
                    ),
                ),
                (
                    "workspace",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="documents",
                        to="workspaces.workspace",
                    ),
                ),
            ],
            options={
                "permissions": [("review_document", "Reviews this document")],
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="DocumentGrant",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "content_object",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="grants",
                        to="documents.document",
                    ),
                ),
                (
                    "permission",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="auth.permission"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=functools.partial(audit.ids.new_id, *("ent",), **{}),
                        editable=False,
                        max_length=40,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("locked", models.BooleanField(default=False)),
                ("restricted", models.BooleanField(default=False)),
                ("revoked_at", models.DateTimeField(null=True)),
                ("revocation_reason", models.TextField(blank=True)),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="documents.document",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "entries",
            },
        ),
        migrations.CreateModel(
            name="Experiment",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=functools.partial(audit.ids.new_id, *("exp",), **{}),
                        editable=False,
                        max_length=40,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("terms", models.JSONField()),
                ("key", models.CharField(default=audit.digests.new_key, max_length=64)),
                ("started_at", models.DateTimeField()),
                ("ends_at", models.DateTimeField()),
                ("ended_at", models.DateTimeField(null=True)),
                (
                    "ending",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("window", "It ran for its whole window."),
                            ("guard", "It breached a guard."),
                            ("document", "The document or the candidate changed."),
                            ("proposal", "Its proposal was changed, sent back or closed."),
                            ("stopped", "A reviewer stopped it."),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="experiments",
                        to="documents.document",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Assignment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("run", models.CharField(max_length=40)),
                (
                    "arm",
                    models.CharField(
                        choices=[("control", "Control"), ("candidate", "Candidate")], max_length=10
                    ),
                ),
                (
                    "experiment",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="assignments",
                        to="documents.experiment",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Version",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=functools.partial(audit.ids.new_id, *("ver",), **{}),
                        editable=False,
                        max_length=40,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("number", models.PositiveIntegerField(null=True)),
                ("layout", models.JSONField()),
                ("source", models.CharField(max_length=40)),
                ("author", models.CharField(max_length=40)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="versions",
                        to="documents.document",
                    ),
                ),
                (
                    "parent",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="documents.version",
                    ),
                ),
            ],
            managers=[
                ("with_candidates", django.db.models.manager.Manager()),
            ],
        ),
        migrations.AddField(
            model_name="experiment",
            name="candidate",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="experiment",
                to="documents.version",
            ),
        ),
        migrations.CreateModel(
            name="EntryRevision",
            fields=[
                ("body", models.TextField(blank=True)),
                ("path", models.CharField(blank=True, max_length=255)),
                ("blob", models.BinaryField(null=True)),
                ("encoding", models.CharField(default="utf-8", max_length=20)),
                ("executable", models.BooleanField(default=False)),
                (
                    "id",
                    models.CharField(
                        default=functools.partial(audit.ids.new_id, *("erv",), **{}),
                        editable=False,
                        max_length=40,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("digest_key", models.CharField(max_length=64)),
                ("digest", models.CharField(max_length=64)),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="revisions",
                        to="documents.entry",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="introduced",
                        to="documents.version",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddConstraint(
            model_name="document",
            constraint=models.UniqueConstraint(
                models.F("workspace"),
                models.F("name"),
                django.db.models.functions.comparison.Coalesce("owner", models.Value("")),
                django.db.models.functions.comparison.Coalesce("subject", models.Value("")),
                condition=models.Q(("retired_at", None)),
                name="one_document_per_owner_subject_and_name",
            ),
        ),
        migrations.AddConstraint(
            model_name="document",
            constraint=models.CheckConstraint(
                condition=models.Q(("subject", None), ("kind", "core"), _connector="OR"),
                name="only_core_blocks_have_subjects",
            ),
        ),
        migrations.AlterUniqueTogether(
            name="documentgrant",
            unique_together={("user", "permission", "content_object")},
        ),
        migrations.AddConstraint(
            model_name="assignment",
            constraint=models.UniqueConstraint(
                models.F("run"), models.F("experiment"), name="one_arm_per_run"
            ),
        ),
        migrations.AddConstraint(
            model_name="version",
            constraint=models.UniqueConstraint(
                models.F("document"), models.F("number"), name="one_version_per_number"
            ),
        ),
        migrations.AddConstraint(
            model_name="experiment",
            constraint=models.UniqueConstraint(
                models.F("document"),
                condition=models.Q(("ended_at", None)),
                name="one_trial_per_document",
            ),
        ),
    ]
