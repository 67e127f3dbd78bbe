"""Fixtures for tests of the real ``mnemogate serve``, over HTTP and in a browser."""

import asyncio
import os
import shutil
from contextlib import contextmanager

import pytest
from django.db import connection
from filelock import FileLock

from tests.support.installation import ON_SERVICES, Installation
from tests.support.team import Team

_REPORT_CSP_VIOLATIONS = """document.addEventListener("securitypolicyviolation", (event) =>
    console.error(`CSP violation: ${event.violatedDirective} blocked ${event.blockedURI}`))"""


class Server(Installation):
    def team(self, solo=False):
        return Team(self, solo)


def missing(what):
    """Skip the test, unless this run was promised everything."""
    if os.environ.get("MNEMOGATE_REQUIRE_SERVICES") == "1":
        pytest.fail(f"MNEMOGATE_REQUIRE_SERVICES is set, but this needs {what}.", pytrace=False)
    pytest.skip(f"needs {what}")


def pytest_collection_modifyitems(items):
    """Long tests first, so that xdist has short ones left to even out its workers with."""

    def rank(item):
        if "server" in item.fixturenames:
            return 1
        return 0 if {"migrated", "blank"} & set(item.fixturenames) else 2

    items.sort(key=rank)


def pytest_runtest_setup(item):
    """Skip before a server is started for nothing."""
    if "_chromium" in item.fixturenames:
        _find_chromium()


@pytest.fixture(scope="session")
def services():
    """For a test that means nothing without PostgreSQL and Redis."""
    if not ON_SERVICES:
        missing("TEST_DATABASE_URL and TEST_REDIS_URL (see .ci/services)")


@pytest.fixture(scope="session")
def migrated_sqlite(tmp_path_factory, worker_id):
    """A data folder that one of xdist's workers migrates for them all."""
    shared = tmp_path_factory.getbasetemp()
    folder = (shared if worker_id == "master" else shared.parent) / "migrated-sqlite"
    with FileLock(folder.with_suffix(".lock")):
        if not (ON_SERVICES or folder.exists()):
            with Installation(tmp_path_factory.mktemp("migrating")) as first:
                first.create_tables()
                first.data.rename(folder)
    return folder


@pytest.fixture(scope="session")
def django_db_modify_db_settings(django_db_modify_db_settings, migrated_sqlite, request):
    """Django then finds the test database migrated already."""
    if ON_SERVICES:
        connection.settings_dict["TEST"]["TEMPLATE"] = request.getfixturevalue("migrated").name
    else:
        shutil.copy(migrated_sqlite / "mnemogate.sqlite3", connection.settings_dict["TEST"]["NAME"])


@pytest.fixture(scope="session")
def django_db_keepdb():
    return not ON_SERVICES


@pytest.fixture(scope="session")
def migrated(tmp_path_factory, migrated_sqlite):
    """The template of other installations, which spares each the seconds that migrating takes."""
    with Installation(tmp_path_factory.mktemp("migrated")) as template:
        if ON_SERVICES:
            template.create_tables()
        else:
            shutil.copytree(migrated_sqlite, template.data)
        yield template


@pytest.fixture(scope="session")
def server(tmp_path_factory, migrated):
    """A running server that tests share. Each makes its own ``server.team()``."""
    with Server(tmp_path_factory.mktemp("server"), migrated) as running:
        yield running.start()


@pytest.fixture
def installation(tmp_path, migrated):
    """A server of the test's own, not yet started."""
    with Server(tmp_path, migrated) as own:
        yield own


@pytest.fixture
def blank(tmp_path):
    """Like ``installation``, but as before a first start: no tables and no data folder."""
    with Server(tmp_path) as own:
        yield own


def _find_chromium():
    # The shell is the same engine without a browser's windows and services, and half the work.
    names = [os.environ.get("CHROMIUM") or "chromium-headless-shell"]
    names += ["chromium", "chromium-browser", "google-chrome"]
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None or os.environ.get("CHROMIUM") == "none":
        missing("Chromium, on PATH or named by CHROMIUM")
    return path


@pytest.fixture(scope="session")
def _chromium():
    from playwright.sync_api import sync_playwright

    playwright = sync_playwright().start()
    loop = asyncio.get_running_loop()
    with _running(loop):
        browser = playwright.chromium.launch(
            executable_path=_find_chromium(), args=["--disable-quic"]
        )
    yield browser, loop
    with _running(loop):
        browser.close()
        playwright.stop()


@contextmanager
def _running(loop):
    """Playwright leaves its loop marked as running, and Django's ORM refuses to work under one."""
    asyncio._set_running_loop(loop)
    try:
        yield
    finally:
        asyncio._set_running_loop(None)


@pytest.fixture
def console_errors():
    """What fails a browser test at its end. A test that expects an error removes it from here."""
    return []


@pytest.fixture
def new_page(_chromium, console_errors):
    """Opens pages that share no cookies. It takes the options of Playwright's ``new_context``."""
    browser, loop = _chromium

    def note(message):
        if message.type == "error":
            console_errors.append(f"{message.text} ({message.location['url']})")

    def open_page(**options):
        context = browser.new_context(**{"viewport": {"width": 1280, "height": 900}} | options)
        context.add_init_script(_REPORT_CSP_VIOLATIONS)
        context.on("console", note)
        context.on("weberror", lambda uncaught: console_errors.append(str(uncaught.error)))
        return context.new_page()

    with _running(loop):
        from playwright.sync_api import expect

        expect.set_options(timeout=30_000)
        yield open_page
        for context in browser.contexts:
            context.close()
    assert not console_errors


@pytest.fixture
def page(new_page):
    return new_page()
