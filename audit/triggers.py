"""Triggers that let an event be sealed once, and deleted once archived, and nothing else.

They stop mistakes. Whoever owns the database can drop them, which is what verifying is for.
SQLite loses them when a migration rebuilds the table, so such a migration must install them again.
"""

from django.db.backends.base.base import BaseDatabaseWrapper

_FIXED = ("id", "workspace", "name", "at", "actor", "via", "target", "document", "correlation")
_OLD, _NEW = (
    ", ".join(f'{row}."{column}"' for column in (*_FIXED, "data")) for row in ("OLD", "NEW")
)
_IS_SEALING = f"OLD.leaf IS NULL AND NEW.leaf IS NOT NULL AND ({_OLD}) = ({_NEW})"
_IS_ARCHIVED = """OLD.leaf IS NOT NULL AND EXISTS (
    SELECT 1 FROM audit_segment WHERE workspace = OLD.workspace AND "end" > OLD.leaf)"""
_REFUSAL = "'Audit events cannot be changed or deleted.'"

_INSTALL = {
    "sqlite": [
        f"""CREATE TRIGGER audit_event_no_update BEFORE UPDATE ON audit_event
            WHEN ({_IS_SEALING}) IS NOT TRUE BEGIN SELECT RAISE(ABORT, {_REFUSAL}); END""",
        f"""CREATE TRIGGER audit_event_no_delete BEFORE DELETE ON audit_event
            WHEN NOT ({_IS_ARCHIVED}) BEGIN SELECT RAISE(ABORT, {_REFUSAL}); END""",
    ],
    "postgresql": [
        f"""CREATE FUNCTION audit_event_guard() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                IF TG_OP = 'UPDATE' THEN
                    IF {_IS_SEALING} THEN RETURN NEW; END IF;
                ELSIF TG_OP = 'DELETE' THEN
                    IF {_IS_ARCHIVED} THEN RETURN OLD; END IF;
                END IF;
                RAISE integrity_constraint_violation USING MESSAGE = {_REFUSAL};
            END $$""",
        """CREATE TRIGGER audit_event_no_change BEFORE UPDATE OR DELETE ON audit_event
            FOR EACH ROW EXECUTE FUNCTION audit_event_guard()""",
        """CREATE TRIGGER audit_event_no_truncate BEFORE TRUNCATE ON audit_event
            EXECUTE FUNCTION audit_event_guard()""",
    ],
}
_REMOVE = {
    "sqlite": [
        "DROP TRIGGER IF EXISTS audit_event_no_update",
        "DROP TRIGGER IF EXISTS audit_event_no_delete",
    ],
    "postgresql": ["DROP FUNCTION IF EXISTS audit_event_guard CASCADE"],
}


def install(connection: BaseDatabaseWrapper) -> None:
    _execute(connection, _REMOVE[connection.vendor] + _INSTALL[connection.vendor])


def remove(connection: BaseDatabaseWrapper) -> None:
    _execute(connection, _REMOVE[connection.vendor])


def _execute(connection: BaseDatabaseWrapper, statements: list[str]) -> None:
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)
