"""Filling a store with copies of records that it has embedded, straight in its database.

Embedding 100,000 texts takes minutes. A copy has the text, terms and vector of its original, and
search neither notices nor gains from repeats, so it does the same work as for new records.
"""

from itertools import count

from benchmarks.recall.store import Store

_copies = count()


def copy_records(store: Store, source: str, target: str, *, times: int) -> None:
    """Add one subject's records to another's, each time as new threads."""
    (origin, size), (scope, clock) = _scope(store, source), _scope(store, target)
    database = store.database
    sample = database.execute("SELECT * FROM records_record LIMIT 0")
    columns = [column[0] for column in sample.description]
    database.execute("BEGIN")
    for _ in range(times):
        copy = next(_copies)
        differing = {
            # Ids grow, as real ones do.
            "id": f"'rec_z{copy:05}' || substr(id, 5)",
            "scope_id": f"'{scope}'",
            "thread": f"thread || '/{copy}'",
            "number": f"number + {clock}",
            "changed": f"changed + {clock}",
        }
        names = ", ".join(f'"{name}"' for name in columns)
        values = ", ".join(differing.get(name, f'"{name}"') for name in columns)
        database.execute(
            f"INSERT INTO records_record ({names}) SELECT {values} FROM records_record "
            f"WHERE scope_id = '{origin}' ORDER BY number"
        )
        clock += size
    database.execute(f"UPDATE records_scope SET clock = {clock} WHERE id = '{scope}'")
    database.execute("COMMIT")


def _scope(store: Store, subject: str) -> tuple[str, int]:
    """Its id and its clock."""
    scopes = store.database.execute(
        "SELECT external_id, scope.id, clock FROM records_scope scope "
        "JOIN workspaces_subject subject ON subject.id = scope.subject_id"
    ).fetchall()
    return next((scope, clock) for name, scope, clock in scopes if name == subject)
