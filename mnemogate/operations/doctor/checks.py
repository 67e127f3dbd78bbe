"""Running every check, whatever the ones before it found."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from mnemogate.operations.doctor import database, environment
from mnemogate.operations.doctor.findings import Finding, failed, is_healthy, ok
from mnemogate.runtime.logs import safe_message


class Check(NamedTuple):
    name: str
    run: Callable[[], Iterator[Finding]]
    #: What to say if it finds nothing.
    all_is_well: str = ""


_ALWAYS = [
    Check("settings", environment.configuration, "They load, and fit together."),
    Check("data-folder", environment.data_folder, "It is writable and private."),
    Check("disk", environment.disk),
    Check("broker", environment.broker, "Redis answers."),
    Check("workers", environment.workers, "One has worked in the last minute."),
    Check("embedder", environment.embedder),
    Check("archive", database.archive, "Its settings are complete."),
    Check("mail", environment.mail, "The mail server accepts a connection."),
]
_DATABASE = Check("database", database.database)
_IN_THE_DATABASE = [
    Check("jobs", database.jobs, "None is stuck."),
    Check("records", database.refused_records, "The embedder has refused none."),
    Check("policies", database.policies, "Each can be read."),
    Check("audit", database.audit_log, "Sealing keeps up, and no verification has failed."),
    Check("secrets", database.secrets),
]


def examine() -> list[Finding]:
    findings = [finding for check in _ALWAYS for finding in _run(check)]
    findings += (database := _run(_DATABASE))
    for check in _IN_THE_DATABASE:
        skipped = Finding("skipped", "It needs the database.", check=check.name)
        findings += _run(check) if is_healthy(database) else [skipped]
    return findings


def _run(check: Check) -> list[Finding]:
    findings: list[Finding] = []
    try:
        findings.extend(check.run())
    except Exception as error:
        detail = f"The check stopped with {type(error).__name__}: {safe_message(error)}"
        findings.append(failed(detail, "Mend the other findings, and run this again."))
    return [replace(each, check=check.name) for each in findings or [ok(check.all_is_well)]]
