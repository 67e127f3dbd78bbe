"""Making an empty database's tables as they are today, far faster than by every migration in turn.

tests/upgrades/test_new_database.py holds the result to what the migrations make.
"""

from django.core.management.sql import emit_post_migrate_signal
from django.db import connection
from django.db.migrations import RunSQL
from django.db.migrations.executor import MigrationExecutor

from audit import triggers


def can_create(executor: MigrationExecutor) -> bool:
    """A library's later release may bring SQL of its own, which no model tells of."""
    migrations = executor.loader.graph.nodes.values()
    return not executor.loader.applied_migrations and not any(
        isinstance(operation, RunSQL) for each in migrations for operation in each.operations
    )


def create(executor: MigrationExecutor) -> None:
    """In one transaction. Migrations of data are left out, as they would find no rows."""
    executor.recorder.ensure_schema()
    models = executor.loader.project_state().apps.get_models()
    with connection.schema_editor() as editor:
        for model in models:
            if model._meta.can_migrate(connection):
                editor.create_model(model)
        triggers.install(connection)
        for app, name in sorted(executor.loader.disk_migrations):
            executor.recorder.record_applied(app, name)
        emit_post_migrate_signal(verbosity=0, interactive=False, db=connection.alias)
