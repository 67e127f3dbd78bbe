"""Accessibility checks with Deque's axe-core, which ``.ci/services`` fetches."""

import os
from pathlib import Path

import pytest

from tests.support.live import missing

IMPACTS = ("serious", "critical")
# Preloading would fetch the style sheets again, which the CSP may refuse.
_OPTIONS = {"resultTypes": ["violations"], "preload": False}
_RUN = "(options) => axe.run(options).then((all) => all.violations)"


@pytest.fixture(scope="session")
def axe():
    """Gives ``violations(page)``, for ``assert axe(page) == []``."""
    path = Path(os.environ.get("TEST_AXE", ""))
    if not path.is_file():
        missing("axe.min.js, named by TEST_AXE (see .ci/services)")
    source = path.read_text(encoding="utf-8")

    def violations(page, only=()):
        # Unlike a script element, this runs with the page's CSP in force.
        if not page.evaluate("'axe' in window"):
            page.evaluate(f"() => {{ {source}\n}}")
        return [
            f"{rule['id']} ({node['impact']}) at {node['target'][0]}: {node['html'][:200]} "
            + " ".join(node["failureSummary"].split())
            for rule in page.evaluate(_RUN, _OPTIONS | ({"runOnly": only} if only else {}))
            for node in rule["nodes"]
            if node["impact"] in IMPACTS
        ]

    return violations
