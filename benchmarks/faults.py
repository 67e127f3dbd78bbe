"""Over 200 faults under load, and then every promise against what the clients were told."""

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.figures import Figure
from tests.faults.aftermath import Aftermath
from tests.faults.checks import erased_markers, violations
from tests.faults.journal import Told
from tests.faults.servers import PROGRAMS
from tests.faults.sites import Embedded, Production
from tests.faults.storm import Storm
from tests.support.installation import ON_SERVICES

FAULTS = 205


def measure() -> Iterator[Figure]:
    if ON_SERVICES and not PROGRAMS:
        raise SystemExit("This starts servers of its own. Run it under .ci/services.")
    seed = int(os.environ.get("FAULTS_SEED") or 1)
    kind = Production if ON_SERVICES else Embedded
    with TemporaryDirectory() as folder, kind(Path(folder)) as site:
        storm = Storm(site, seed)
        left = storm.run(FAULTS)
    if isinstance(site, Embedded):
        print(f"  The disk was filled with {site.disk.name}.")
    found = violations(storm.journal, left)
    for name, cases in found.items():
        print(f"  {name}: {len(cases)}, such as {cases[0]}")

    yield _count("faults", storm.struck.total(), at_least=201)
    for name, count in {**storm.struck, **_tally(storm, left)}.items():
        yield _count(name, count)
    yield _count("violations", sum(map(len, found.values())), at_most=0)


def _tally(storm: Storm, left: Aftermath) -> dict[str, int]:
    journal = storm.journal
    writes = [call for call in journal.calls if call.key and not call.replays]
    told = Counter(call.told for call in writes)
    done = Counter(call.action for call in writes if call.told is Told.ACKNOWLEDGED)
    return {
        "faults just after a job was taken": storm.struck_at_work,
        "starts that failed": len(storm.site.failed_starts),
        "seconds of faults": round(storm.seconds),
        "seconds until rest": round(storm.seconds_to_rest),
        **{f"writes {each}": told[each] for each in Told},
        "writes acknowledged amid faults": storm.writes_amid_faults,
        "writes acknowledged after a failure": sum(
            call.told is Told.ACKNOWLEDGED and call.failures > 0 for call in writes
        ),
        **{f"  {action}": count for action, count in done.most_common()},
        "writes sent again later": sum(bool(call.replays) for call in journal.calls),
        "replies to agents checked": len(journal.acknowledged("run", "search", "rules")),
        "versions checked": len(left.tables["documents_version"]),
        "erased markers looked for": len(erased_markers(journal, left)),
        "events": len(left.tables["audit_event"]),
    }


def _count(what: str, count: int, **target: int) -> Figure:
    return Figure(what, count, f"{count:,}", **target)
