"""A developer's own database, mail server, archive or collector must never be touched."""

import os

_SETTINGS = ("MNEMOGATE_", "DJANGO_", "OTEL_", "DATABASE_URL", "REDIS_URL")


def without_settings() -> dict[str, str]:
    """This process's environment, less all that configures Mnemogate."""
    return {name: value for name, value in os.environ.items() if not name.startswith(_SETTINGS)}
