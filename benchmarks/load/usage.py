"""What a site's processes use, as Linux tells it. PostgreSQL has to be on this machine."""

import os
from collections import Counter
from contextlib import suppress
from pathlib import Path

from benchmarks.load.site import Site

_CPU_TICKS, _RESIDENT_PAGES, _PARENT = slice(11, 13), 21, 1


def megabytes(site: Site) -> dict[str, float]:
    page = os.sysconf("SC_PAGE_SIZE") / 2**20
    return {
        name: sum(_stat(pid, _RESIDENT_PAGES) for pid in pids) * page
        for name, pids in _processes(site).items()
    }


class CpuMeter:
    """Seconds of CPU since it was made. Read it often, as an ended process tells nothing."""

    def __init__(self, site: Site) -> None:
        self._site, self._ours = site, _processes(site)
        self._first = self._ticks()
        self._last = self._first

    def read(self) -> dict[str, float]:
        self._last = self._last | self._ticks()
        seconds = dict.fromkeys([*self._ours, "PostgreSQL"], 0.0)
        for (name, _), ticks in (self._last - self._first).items():
            seconds[name] += ticks / os.sysconf("SC_CLK_TCK")
        return seconds

    def _ticks(self) -> Counter[tuple[str, int]]:
        backends = self._site.database.execute(
            "SELECT pid FROM pg_stat_activity "
            "WHERE datname = current_database() AND pid <> pg_backend_pid()"
        )
        processes = self._ours | {"PostgreSQL": [pid for (pid,) in backends]}
        return Counter(
            {
                (name, pid): _stat(pid, _CPU_TICKS)
                for name, pids in processes.items()
                for pid in pids
            }
        )


def _processes(site: Site) -> dict[str, list[int]]:
    parents = {int(p.name): _stat(int(p.name), _PARENT) for p in Path("/proc").glob("[0-9]*")}
    return {
        name: [own, *(pid for pid, parent in parents.items() if parent == own)]
        for name, own in (("web", site.server.server.pid), ("worker", site.server.worker.pid))
    }


def _stat(pid: int, place: int | slice) -> int:
    """The sum of these fields of proc_pid_stat(5), counted from after the name; 0 once it ends."""
    with suppress(OSError):
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        return sum(map(int, fields[place])) if isinstance(place, slice) else int(fields[place])
    return 0
