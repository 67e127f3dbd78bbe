"""Spreading markers over every kind of data, and looking for them in every byte that is stored."""

import json
import re
import secrets
from base64 import b64encode
from pathlib import Path
from zipfile import ZipFile

import psycopg

from tests.compliance.support import checkpoint
from tests.records.support import draft, relation, start, work, write_all
from tests.support.installation import ON_SERVICES
from tests.support.world import SKILL, add, ok, replace

STEM = "zqxmark"
SUBJECT = f"{STEM}subject"
NAMES = [f"{STEM}name{n}" for n in range(20)]
_ANY = re.compile(STEM.encode(), re.I)


class Spreader:
    """A marker is a word of the subject's own data, or one of their names in anyone else's."""

    def __init__(self, team, agent, officer):
        self.team, self.agent, self.officer = team, agent, officer
        self.reviewer = team.reviewers[0]
        self.count = 0
        #: The POSTs that had an Idempotency-Key.
        self.sent = []

    def own(self):
        self.count += 1
        return f"{STEM}{self.count}"

    def name(self):
        self.count += 1
        name = NAMES[self.count % len(NAMES)]
        return name.upper() if self.count % 3 else name

    def post(self, path, body, caller=None):
        caller, headers = caller or self.agent, {"Idempotency-Key": secrets.token_hex(8)}
        self.sent.append(lambda: caller.post(path, body, headers=headers))
        return ok(self.sent[-1]())

    def spread(self):
        self.post("/subjects", {"subject": SUBJECT, "identifiers": NAMES})
        for subject, marker in ((SUBJECT, self.own), ("other", self.name)):
            self._records(subject, marker)
            self._runs(subject, marker)
        self._block()
        self._documents()
        self.team.set_policy(controller=f"Ask {self.name()}")
        hold = {"subject": "third", "reason": self.name(), "new_subject": True}
        ok(self.officer.post("/legal-holds", hold))

    def _records(self, subject, marker):
        def about(text, **fields):
            return draft(text, subject=subject, **fields)

        first = write_all(
            self.agent,
            *(about(f"Said {marker()}.", thread=marker()) for _ in range(50)),
            *(about("Noted.", metadata={marker(): [marker()]}) for _ in range(25)),
            *(relation(marker(), "knows", marker(), subject=subject) for _ in range(25)),
            # Enough to be stored out of line, and too varied to be compressed.
            about(f"{marker()} {secrets.token_urlsafe(6000).replace('-', ' ')[:8000]} {marker()}"),
        )
        keys = [f"{marker()} {n}" for n in range(50)]
        for _ in range(3):
            write_all(self.agent, *(about(f"Is {marker()}.", key=key) for key in keys))
        for record in first[:20]:
            self.post("/records", about(self.own(), kind="summary", derived_from=[record["id"]]))
        for record in first[20:30]:
            self.post(f"/records/{record['id']}/retract", {"reason": marker()}, self.reviewer)

    def _runs(self, subject, marker):
        for _ in range(4):
            run = self.post("/runs", {"subject": subject, "query": f"Said {marker()}"})
            for _ in range(2):
                self.post(f"/runs/{run['id']}/scratchpad", {"values": {"note": marker()}})
                messages = [{"content": marker()}, {"content": marker()}]
                window = {"messages": messages, "summary": marker(), "keep": 1}
                self.post(f"/runs/{run['id']}/window", window)
            checkpoint(self.agent, run, b"\xff" + self.own().encode())
            ok(work(self.agent, run, "outcomes", score=1, source="test"))

    def _block(self):
        content = {"subject": SUBJECT, "text": f"- Likes {self.own()}.\n", "rationale": self.own()}
        block = self.team.document(self.agent, "notes", "core", **content)
        change = replace(block, "Likes", f"- Loves {self.own()}.")
        self.team.approve(self._propose(block, [change], self.own))
        self._propose(self.agent.read(f"/documents/{block['id']}"), [add(self.own())], self.own)
        assert STEM in start(self.agent, subject=SUBJECT)["system"]

    def _documents(self):
        team, agent, name = self.team, self.agent, self.name
        text = "".join(f"- Desk {n} belongs to {name()}.\n" for n in range(20)) + "- Be kind.\n"
        rules = team.document(agent, text=text, rationale=name())
        changes = [replace(rules, f"Desk {n} ", f"- Room {n} is for {name()}.") for n in range(10)]
        team.approve(self._propose(rules, changes, name))
        revocation = {"entry": rules["entries"][19]["id"], "reason": name()}
        rules = self.post("/documents/rules/revoke", revocation, self.reviewer)

        rejected = self._propose(rules, [add(f"- Mail {name()}@acme-mail.com.\n")], name)
        team.document(agent, f"for-{NAMES[0]}", "core", text=f"Call {name()}.")
        ok(self.reviewer.decide(rejected, "reject", reason=name()))
        waived = self._propose(rules, [add(f"- Write to {name()}@acme-mail.com today.\n")], name)
        warnings = [f for c in waived["checks"] for f in c["findings"] if f["severity"] == "warn"]
        assert warnings
        ok(self.reviewer.decide(waived, waive={each["id"]: name() for each in warnings}))
        waiting = self._propose(rules, [add(f"- Thank {name()}.\n")], name)
        revision = {"base_version": rules["version"], "changes": [add(name())], "rationale": name()}
        self.post(f"/proposals/{waiting['id']}/revisions", revision)

        image = {"base64": b64encode(b"\x89PNG\x00\xff" + name().encode()).decode()}
        files = {"SKILL.md": f"{SKILL}Ask {name()}.\n", f"{name()}.md": name(), "a.png": image}
        team.document(agent, "track-parcel", "skill", files=files)
        team.document(agent, "misc", "setting", text=json.dumps({name(): {name(): f"\n{name()}"}}))

    def _propose(self, document, changes, marker):
        body = {"document": document["id"], "base_version": document["version"], "changes": changes}
        proposal = self.post("/proposals", body | {"rationale": marker()})
        self.post(f"/proposals/{proposal['id']}/comments", {"text": marker()}, self.reviewer)
        return self.agent.settled(proposal)


def gather_statistics(server):
    """As PostgreSQL does in time by itself. It keeps sample values."""
    if ON_SERVICES:
        with psycopg.connect(server.superuser_url, autocommit=True) as database:
            database.execute("ANALYZE")


def places_with_markers(server):
    """The data folder, the logs, and on PostgreSQL every column and every file of the database."""
    files = [path for path in server.data.rglob("*") if path.is_file()]
    found = [path.name for path in [*files, *server.folder.glob("*.log")] if _holds_one(path)]
    if ON_SERVICES:
        with psycopg.connect(server.superuser_url, autocommit=True) as database:
            found += _on_postgresql(database)
    return found


def _holds_one(path: Path):
    try:
        if path.suffix != ".zip":
            return _ANY.search(path.read_bytes())
        with ZipFile(path) as archive:
            return any(_ANY.search(archive.read(name)) for name in archive.namelist())
    except FileNotFoundError:
        return False


def _on_postgresql(database):
    tables = database.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    for table in ["pg_stats", *(name for (name,) in tables.fetchall())]:
        query = f"SELECT 1 FROM {table} t WHERE t::text ILIKE %s OR t::text LIKE %s"
        if database.execute(query, [f"%{STEM}%", f"%{STEM.encode().hex()}%"]).fetchone():
            yield table
    database.execute("CHECKPOINT")
    files = database.execute(
        """SELECT pg_filenode_relation(0, substring(file FROM '^[0-9]+')::oid)::text
           FROM (SELECT 'base/' || oid AS folder FROM pg_database
                 WHERE datname = current_database()) AS here, pg_ls_dir(folder) AS file,
                pg_read_binary_file(folder || '/' || file, 0, 1000000000, true) AS content
           WHERE position(%s IN content) > 0 OR position(%s IN content) > 0""",
        [STEM.encode(), STEM.upper().encode()],
    )
    yield from (f"a file of {name}" for (name,) in files)
