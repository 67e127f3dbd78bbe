"""What the doctor says. This needs no settings, since they may be what is wrong."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Literal

from django.core.exceptions import ImproperlyConfigured


@dataclass(frozen=True)
class Finding:
    status: Literal["ok", "skipped", "warning", "failed"]
    detail: str
    remedy: str = ""
    check: str = ""


def ok(detail: str) -> Finding:
    return Finding("ok", detail)


def warning(detail: str, remedy: str) -> Finding:
    return Finding("warning", detail, remedy)


def failed(detail: str, remedy: str) -> Finding:
    return Finding("failed", detail, remedy)


def of_unloadable_settings(error: Exception) -> Finding:
    detail, remedy = str(error), "Correct that, and run this again: nothing else could be checked."
    if isinstance(error, OSError):
        remedy = "Give this user the data folder and all in it, or set MNEMOGATE_DATA."
    elif not isinstance(error, ImproperlyConfigured):
        # A parser's own words may quote the password.
        detail = "An address cannot be read: DATABASE_URL, REDIS_URL or MNEMOGATE_URL."
        remedy = "Check each one's port, and percent-encode users and passwords."
    return Finding("failed", detail, remedy, "settings")


def is_healthy(findings: Sequence[Finding]) -> bool:
    return all(each.status != "failed" for each in findings)


def report(findings: Sequence[Finding], *, as_json: bool) -> str:
    if as_json:
        return json.dumps({"healthy": is_healthy(findings), "findings": [*map(asdict, findings)]})
    lines = []
    for each in findings:
        lines.append(f"{each.status:<8} {each.check:<12} {each.detail}")
        if each.remedy:
            lines.append(f"{'':<21} To mend: {each.remedy}")
    return "\n".join(lines)
