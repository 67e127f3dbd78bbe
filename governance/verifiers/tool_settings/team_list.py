"""Changes to .mnemogate.json, which says which files are reviewed at all."""

from collections.abc import Iterator
from contextlib import suppress

from governance.verifiers.base import Finding, Risk, Severity
from memory.errors import Invalid
from memory.formats.steering import globs_in

_EXEMPTED = "This exempts files from review, so they can then steer the agent unseen."
_DROPPED = "Files that the team had added would no longer be reviewed."


def findings(old: str | None, new: str | None, entry: str) -> Iterator[Finding]:
    before = after = globs_in("{}")
    # A broken live file counts for nothing, as it does when files are checked.
    with suppress(Invalid):
        before = before if old is None else globs_in(old)
    try:
        after = after if new is None else globs_in(new)
    except Invalid as fault:
        yield Finding(Severity.BLOCK, "invalid", fault.detail, entry)
        return
    if set(after["exempt"]) - set(before["exempt"]):
        yield Finding(Severity.WARN, "exempted", _EXEMPTED, entry, risk=Risk.HIGH)
    if set(before["add"]) - set(after["add"]):
        yield Finding(Severity.WARN, "addition-dropped", _DROPPED, entry, risk=Risk.HIGH)
