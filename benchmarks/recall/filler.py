"""Filling a store with copies of records that it has embedded, straight in its database.

Embedding 100,000 texts takes minutes. A copy has the text, terms and vector of its original, and
search neither notices nor gains from repeats, so it does the same work as for new records.
"""

from itertools import count

from benchmarks.copying import copy_rows
from benchmarks.recall.store import Store

_fillings = count()


def copy_records(store: Store, source: str, target: str, *, times: int) -> None:
    """Add one subject's records to another's, each time as new threads."""
    (origin, size), (scope, clock) = _scope(store, source), _scope(store, target)
    first, database = next(_fillings) * 10_000, store.database
    later = f"{clock} + (n - {first}) * {size}"
    database.execute("BEGIN")
    copy_rows(
        database,
        "records_record",
        f"scope_id = '{origin}' ORDER BY n, number",
        range(first, first + times),
        # Ids grow, as real ones do.
        id="'rec_z' || (10000000 + n) || substr(id, 5)",
        scope_id=f"'{scope}'",
        thread="thread || '/' || n",
        number=f"number + {later}",
        changed=f"changed + {later}",
    )
    clock += times * size
    database.execute(f"UPDATE records_scope SET clock = {clock} WHERE id = '{scope}'")
    database.execute("COMMIT")


def _scope(store: Store, subject: str) -> tuple[str, int]:
    """Its id and its clock."""
    scopes = store.database.execute(
        "SELECT external_id, scope.id, clock FROM records_scope scope "
        "JOIN workspaces_subject subject ON subject.id = scope.subject_id"
    ).fetchall()
    return next((scope, clock) for name, scope, clock in scopes if name == subject)
