"""Real files that are not part of the project, found through MNEMOGATE_CORPUS."""

import os
from pathlib import Path

import pytest

ROOT = Path(os.environ["MNEMOGATE_CORPUS"]) if os.environ.get("MNEMOGATE_CORPUS") else None


def each(folder):
    """Parameters for a test of every item in one folder of the corpus."""
    if ROOT is None:
        return [pytest.param(None, marks=pytest.mark.skip(reason="MNEMOGATE_CORPUS is not set"))]
    return [pytest.param(path, id=path.name) for path in sorted((ROOT / folder).iterdir())]
