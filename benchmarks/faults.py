"""500 faults under load, and then every promise against what the clients were told."""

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
from tests.faults.sites import Embedded, Production, Site
from tests.faults.storm import Storm

#: In each mode.
FAULTS = 250


def measure() -> Iterator[Figure]:
    if not PROGRAMS:
        print("  Only embedded mode runs. Under .ci/services, production does too.")
    seed = int(os.environ.get("FAULTS_SEED") or 1)
    faults = int(os.environ.get("FAULTS") or FAULTS)
    for kind in [Production, Embedded] if PROGRAMS else [Embedded]:
        for name, count, target in _storm(kind, seed, faults):
            yield Figure(f"{kind.__name__.lower()}: {name}", count, f"{count:,}", **target)


def _storm(kind: type[Site], seed: int, faults: int) -> Iterator[tuple[str, int, dict[str, int]]]:
    with TemporaryDirectory() as folder, kind(Path(folder)) as site:
        storm = Storm(site, seed)
        left = storm.run(faults)
    if isinstance(site, Embedded):
        print(f"  The disk was filled with {site.disk.name}.")
    found = violations(storm.journal, left)
    for name, cases in found.items():
        print(f"  {name}: {len(cases)}, such as {cases[0]}")

    yield "faults", storm.struck.total(), {"at_least": faults}
    for name, count in {**storm.struck, **_tally(storm, left)}.items():
        yield name, count, {}
    yield "violations", sum(map(len, found.values())), {"at_most": 0}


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
        "records embedded": sum(r["vector"] is not None for r in left.tables["records_record"]),
        "records refused": sum(r["vector"] is None for r in left.tables["records_record"]),
        "events": len(left.tables["audit_event"]),
    }
