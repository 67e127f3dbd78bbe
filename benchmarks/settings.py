from mnemogate.settings import *  # noqa: F403

ROOT_URLCONF = "benchmarks.reference"
