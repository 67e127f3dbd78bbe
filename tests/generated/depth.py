"""How hard the generated tests try. MNEMOGATE_DEPTH=20 runs twenty times the examples."""

import os

from hypothesis import HealthCheck, settings

DEPTH = int(os.environ.get("MNEMOGATE_DEPTH", "1"))


def examples(count, **options):
    return settings(max_examples=count * DEPTH, suppress_health_check=list(HealthCheck), **options)
