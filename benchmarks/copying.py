"""Filling a database with copies of rows that the product made, as its API would take hours."""

from collections.abc import Iterable
from typing import Any

_REVISIONS = "(SELECT current_id FROM originals)"
#: For each table: the columns that hold ids to be made anew, and the rows that belong to a copy.
_OF_A_PROPOSAL = {
    "proposals_revision": ("id proposal_id", f"id IN {_REVISIONS}"),
    "proposals_storedchange": ("revision_id", f"revision_id IN {_REVISIONS}"),
    "proposals_check": ("id revision_id", f"revision_id IN {_REVISIONS}"),
    "proposals_finding": (
        "found_by_id",
        f"found_by_id IN (SELECT id FROM proposals_check WHERE revision_id IN {_REVISIONS})",
    ),
    "proposals_decision": ("id proposal_id revision_id", f"revision_id IN {_REVISIONS}"),
}


def copy_rows(database: Any, table: str, where: str, copies: range, **differing: str) -> None:
    """Copy each row once for each ``n`` in ``copies``. ``differing`` is SQL, which may use ``n``.

    Unless it has an ``id``, the database numbers the copies.
    """
    described = database.execute(f"SELECT * FROM {table} LIMIT 0").description
    values = {each[0]: f'"{each[0]}"' for each in described if each[0] != "id"} | differing
    columns = ", ".join(f'"{name}"' for name in values)
    database.execute(
        f"WITH RECURSIVE copies(n) AS (SELECT {copies.start} UNION ALL "
        f"SELECT n + 1 FROM copies WHERE n + 1 < {copies.stop}) "
        f"INSERT INTO {table} ({columns}) SELECT {', '.join(values.values())} "
        f"FROM copies, {table} WHERE n < {copies.stop} AND {where}"
    )


def renewed(columns: Iterable[str], mark: str = "") -> dict[str, str]:
    """New ids, which point at each other as the old do. Copies of copies need another mark."""
    return {name: f"{name} || '_{mark}' || n" for name in columns}


def copy_rejected_proposals(database: Any, times: int, **differing: str) -> None:
    """With their changes, checks, findings and decisions. Call it in a transaction."""
    database.execute(
        "CREATE TEMP TABLE originals AS "
        "SELECT id, current_id FROM proposals_proposal WHERE status = 'rejected'"
    )
    database.execute("ANALYZE originals")
    copies, own = range(times), "id IN (SELECT id FROM originals)"
    differing |= renewed(["id", "current_id"]) | {"fingerprint": "n || substr(fingerprint, 9)"}
    copy_rows(database, "proposals_proposal", own, copies, **differing)
    for table, (ids, belonging) in _OF_A_PROPOSAL.items():
        copy_rows(database, table, belonging, copies, **renewed(ids.split()))
    database.execute("DROP TABLE originals")
