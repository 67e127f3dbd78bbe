import os

from celery import Celery

from memory.jobs.registry import ROUTINES

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mnemogate.settings")

app = Celery("mnemogate")
app.config_from_object("django.conf:settings", namespace="CELERY")
# Web threads send jobs too, and Celery's current app is kept for each thread.
app.set_default()


def schedule_routines() -> None:
    app.conf.beat_schedule = {
        name: {
            "task": "mnemogate.routine",
            "args": [name],
            "schedule": routine.seconds,
            # With the workers busy or down, these would otherwise pile up.
            "options": {"expires": max(routine.seconds, 30)},
        }
        for name, routine in ROUTINES.items()
    }
