"""Markers that follow from a test's fixtures. ``.ci/run`` chooses tests by markers alone."""

import pytest

_BY_FIXTURE = {
    "services": {"services", "_chromium"},
    "database": {"db", "transactional_db", "migrated", "blank"},
}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        for marker, fixtures in _BY_FIXTURE.items():
            if fixtures & set(item.fixturenames):
                item.add_marker(marker)
        if item.get_closest_marker("django_db"):
            item.add_marker("database")
