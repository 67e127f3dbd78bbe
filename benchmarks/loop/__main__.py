"""``python -m benchmarks.loop SEEDS DAYS`` prints a line of JSON for each arm of each seed."""

import json
import os
import sys
from contextlib import redirect_stdout

import django
from django.test.utils import setup_databases, teardown_databases

from benchmarks.loop import ARMS

# A throw-away database, and no embedder.
os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()

from tests.reflection.simulation.arms import (  # noqa: E402
    Arm,
    scripted_model,
)

seeds, days = map(int, sys.argv[1:])
with redirect_stdout(sys.stderr):
    databases = setup_databases(verbosity=0, interactive=False, serialized_aliases=())
try:
    with scripted_model() as model:
        for seed in range(seeds):
            for arm in ARMS:
                tally = Arm(arm, seed, model).live(days)
                print(json.dumps({"arm": arm, "seed": seed} | tally), flush=True)
finally:
    teardown_databases(databases, verbosity=0)
