"""Which tests ``.ci/run`` gives to which database, so that it ends within twenty minutes."""

import pytest

_SERVICE_FIXTURES = {"services", "_chromium"}
#: Parts of test ids. These mean most on PostgreSQL, or use a program that .ci/services fetches.
_ON_SERVICES = (
    "test_concurrency.py",
    "test_packaging.py",
    "test_compose.py",
    "test_collector.py",
    "test_archiving.py",
    "test_by_way_of_sqlite",
    "test_a_limit_holds_across",
)
_ON_BOTH = (
    "tests/promises/",
    "test_promise_7",
    "test_sealing.py",
    "test_prepared.py",
    "processes/test_erasure.py",
)
#: Left to ``make test`` and ``.ci/run --all``.
_SLOW = (
    "test_a_history_replays",
    "test_a_rulebook_is_approved_and_exports",
    "test_fifty_proposals_on_one_version",
    "test_accessibility.py",
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        marks = {"services": _ON_SERVICES, "both": _ON_BOTH, "slow": _SLOW}
        for mark, parts in marks.items():
            if any(part in item.nodeid for part in parts):
                item.add_marker(mark)
        if _SERVICE_FIXTURES & set(item.fixturenames):
            item.add_marker("services")
