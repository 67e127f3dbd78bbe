"""Wiring: settings, URLs, the Celery app and the ``mnemogate`` command."""
