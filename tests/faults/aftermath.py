"""What is there once the faults are over. It is read with plain SQL, not through the product."""

import json
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from tests.faults.journal import MARKER
from tests.faults.sites import REFUSED_TEXT, Site
from tests.support.team import Json

_UNFINISHED = {
    "job": """SELECT name || ' ' || id || ', attempts ' || attempts || ', outages ' || outages
        || ', unfinished ' || unfinished FROM jobs_job""",
    "proposal": "SELECT id FROM proposals_proposal WHERE status IN ('checking', 'approved')",
    "check": """SELECT verifier || ' of ' || p.id FROM proposals_check c, proposals_proposal p
        WHERE c.revision_id = p.current_id AND p.status = 'pending'
        AND c.status IN ('pending', 'errored')""",
    "batch": """SELECT id FROM proposals_batch
        WHERE status = 'checking' OR detail = 'The checks could not be completed.'""",
    "record": f"""SELECT id FROM records_record
        WHERE embedder = '' OR vector IS NULL AND text NOT LIKE '{REFUSED_TEXT}%'""",
    "request": """SELECT id FROM compliance_subjectrequest
        WHERE status NOT IN ('open', 'completed')""",
    "purge": "SELECT id FROM compliance_purge WHERE done_at IS NULL",
    "unsealed event": "SELECT id FROM audit_event WHERE leaf IS NULL",
}
_JSON_COLUMNS = ("data", "layout", "approved")


@dataclass
class Aftermath:
    tables: dict[str, list[Json]]
    #: For each marker, the tables, files and logs that hold it.
    places: dict[str, set[str]]
    unfinished: list[str]
    #: What `mnemogate audit verify` objected to.
    objections: list[str]
    #: The logs of processes that ended by themselves.
    crashes: list[str]

    def by_id(self, table: str) -> dict[str, Json]:
        return {row["id"]: row for row in self.tables[table]}


def unfinished(site: Site) -> list[str]:
    with site.connect() as database:
        return [
            f"{what} {name}"
            for what, query in _UNFINISHED.items()
            for (name,) in database.execute(query)
        ]


def objections(site: Site, workspace: str) -> list[str]:
    done = site.run("audit", "verify", "--workspace", workspace)
    return [done.stdout + done.stderr] if done.returncode else []


def survey(site: Site, left: list[str], objected: list[str]) -> Aftermath:
    with site.connect() as database:
        tables = {name: _rows(database, name) for name in site.tables(database)}
    contents = {name: repr(rows) for name, rows in tables.items()}
    for path in [*site.data.rglob("*"), *site.folder.glob("*.log")]:
        if path.is_file():
            contents[f"the file {path.name}"] = path.read_bytes().decode("latin-1")
    places = defaultdict(set)
    for place, content in contents.items():
        for marker in MARKER.findall(content):
            places[marker].add(place)
    return Aftermath(tables, dict(places), left, objected, [str(each) for each in site.crashes])


def _rows(database: Any, table: str) -> list[Json]:
    cursor = database.execute(f'SELECT * FROM "{table}"')
    columns = [each[0] for each in cursor.description]
    rows = [dict(zip(columns, values, strict=True)) for values in cursor]
    for row in rows:
        for column in _JSON_COLUMNS:
            if isinstance(row.get(column), str):  # as SQLite gives it
                row[column] = json.loads(row[column])
    return rows
