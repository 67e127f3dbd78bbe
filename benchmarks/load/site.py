"""An installation with a history: a little made through the API, and then copies of that."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from random import Random
from typing import Any

from benchmarks.copying import copy_rejected_proposals, copy_rows, renewed
from benchmarks.harness import connect
from benchmarks.load import texts
from tests.support.installation import Installation, wait_for
from tests.support.team import Json, LiveCaller, Team

#: On each day, each subject has had one run and one record.
DAYS = 100
PROPOSALS_PER_SUBJECT = 10
_PATIENCE_SECONDS = 900
_OF_A_RUN = {"runs_servedversion": ["run_id"], "runs_outcome": ["id", "run_id"]}


@dataclass
class Agent:
    caller: LiveCaller
    #: Its rulebook's first entry.
    entry: str
    first_run: str

    def subject(self, number: int) -> str:
        return f"{self.caller.name}-customer" + (f"_s{number}" if number else "")


class Site:
    def __init__(self, server: Installation, agents: int, subjects_each: int) -> None:
        self.server, self.subjects_each = server, subjects_each
        self.database = connect(server)
        self.team = Team(server)
        self.reviewer = self.team.reviewers[0]
        # A day's proposals come in minutes here. The pace is still worked out, but pauses nobody.
        self.team.set_policy(pause_factor=1000, second_review_share=0)
        wait_for(lambda: self.reviewer.read("/status")["embedder"], "the embedder to load")
        callers = [self.team.agent(f"agent-{number}") for number in range(agents)]
        with ThreadPoolExecutor(4) as pool:
            self.agents = list(pool.map(self._agent, callers))
        self.wait_until_quiet()
        self._fill()

    def count(self, table: str, where: str = "true") -> int:
        [(rows,)] = self.database.execute(f"SELECT count(*) FROM {table} WHERE {where}")
        return int(rows)

    def wait_until_quiet(self) -> None:
        def is_quiet() -> bool:
            status = self.reviewer.read("/status")
            unsealed = self.count("audit_event", "leaf IS NULL")
            return not (status["unindexed"] or status["jobs_waiting"] or unsealed)

        wait_for(is_quiet, "the worker to finish", _PATIENCE_SECONDS)

    def _agent(self, caller: LiveCaller) -> Agent:
        """With a rulebook, a rejected proposal, and one subject who has records and a run."""
        random = Random(caller.name)
        rules = self.team.document(caller, text=texts.RULEBOOK)
        proposal = caller.propose("rules", changes=[{"op": "add", "text": texts.rule(random)}])
        self.reviewer.decide(proposal, "reject").raise_for_status()
        agent = Agent(caller, rules["entries"][0]["id"], "")
        about = {"subject": agent.subject(0)}
        records = [
            about | {"kind": "episode", "source": "user", "text": texts.episode(random)}
            for _ in range(DAYS)
        ]
        caller.post("/records/batch", {"records": records}).raise_for_status()
        run = caller.post("/runs", about | {"query": texts.question(random)}).raise_for_status()
        agent.first_run = run.json()["id"]
        _report(agent, agent.first_run)
        return agent

    def _fill(self) -> None:
        fillings = {
            "records_record": _copy_records,
            "runs_%": _copy_runs,
            "proposals_%": _copy_proposals,
        }

        def fill(tables: str) -> None:
            with _in_bulk(connect(self.server), tables) as database:
                fillings[tables](database, self.subjects_each)

        self.server.worker.stop()
        with ThreadPoolExecutor() as pool:
            list(pool.map(fill, fillings))
        # Or the worker, hearing late of the first records, would count all of their new days.
        self.database.execute(
            "UPDATE drift_watch SET held_until = now(), leaf = (SELECT count(*) FROM audit_event)"
        )
        self.server.start_worker()
        self._copy_totals()

    def _copy_totals(self) -> None:
        """A late outcome makes the worker count yesterday, and the days before were just alike."""
        for agent in self.agents:
            _report(agent, f"{agent.first_run}_d1")
        yesterday = "date = (now() AT TIME ZONE 'UTC')::date - 1"
        wait_for(
            lambda: self.count("drift_day", yesterday) == len(self.agents),
            "yesterday's totals",
            _PATIENCE_SECONDS,
        )
        copy_rows(self.database, "drift_day", yesterday, range(1, DAYS - 1), date="date - n")


def outcome(agent: Agent, score: float) -> Json:
    return {"score": score, "source": "test", "used": [agent.entry]}


def _report(agent: Agent, run: str) -> None:
    agent.caller.post(f"/runs/{run}/outcomes", outcome(agent, 0.5)).raise_for_status()


def _days_before(columns: list[str], days: str) -> dict[str, str]:
    return {column: f"{column} - ({days}) * interval '1 day'" for column in columns}


@contextmanager
def _in_bulk(database: Any, tables: str) -> Iterator[Any]:
    """Checking each foreign key, and growing each index, would take most of the time."""
    database.execute("SET session_replication_role = replica; SET maintenance_work_mem = '512MB'")
    indexes = database.execute(
        "SELECT indexname, indexdef FROM pg_indexes WHERE tablename LIKE %s "
        "AND indexname NOT IN (SELECT conname FROM pg_constraint)",
        [tables],
    ).fetchall()
    for name, _ in indexes:
        database.execute(f'DROP INDEX "{name}"')
    yield database
    for _, definition in indexes:
        database.execute(definition)
    names = database.execute("SELECT tablename FROM pg_tables WHERE tablename LIKE %s", [tables])
    for (name,) in names.fetchall():
        database.execute(f"VACUUM ANALYZE {name}")  # as autovacuum would, in mid-measurement


def _copy_records(database: Any, subjects: int) -> None:
    def copy(table: str, ids: list[str], where: str) -> None:
        copy_rows(database, table, where, range(1, subjects), **renewed(ids, "s"))

    copy("workspaces_subject", ["id", "external_id"], "true")
    copy("records_scope", ["id", "subject_id"], "subject_id IS NOT NULL")
    database.execute("ANALYZE workspaces_subject, records_scope")
    then = _days_before(["created_at", "occurred_at"], f"{DAYS} - number::int")
    moves = ", ".join(f"{column} = {value}" for column, value in then.items())
    database.execute(f"UPDATE records_record SET {moves}")
    originals = database.execute(
        "SELECT string_agg(quote_literal(id), ', ') FROM records_record "
        "GROUP BY number ORDER BY number"
    ).fetchall()
    # A day at a time, which scatters each subject's records over the table as life would.
    for (of_a_day,) in originals:
        copy("records_record", ["id", "scope_id"], f"id IN ({of_a_day})")


def _copy_runs(database: Any, subjects: int) -> None:
    today = {"runs_run": ["id", "subject_id"], "runs_servedrecord": ["run_id", "record_id"]}
    for table, ids in (today | _OF_A_RUN).items():
        copy_rows(database, table, "true", range(1, subjects), **renewed(ids, "s"))
    then = _days_before(["created_at", "active_at"], "n")
    then |= renewed(["id"], "d") | {"ended_at": then["active_at"]}
    copy_rows(database, "runs_run", "true", range(1, DAYS), **then)
    for table, ids in _OF_A_RUN.items():
        copy_rows(database, table, "true", range(1, DAYS), **renewed(ids, "d"))


def _copy_proposals(database: Any, subjects: int) -> None:
    then = _days_before(["created_at", "status_since"], f"n % {DAYS}")
    with database.transaction():
        copy_rejected_proposals(database, subjects * PROPOSALS_PER_SUBJECT - 2, **then)
