"""The WSGI application. Without Redis, the process that loads it also runs the jobs."""

import os

from django.conf import settings
from django.core.wsgi import get_wsgi_application

from mnemogate.runtime.startup import loading

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mnemogate.settings")

with loading():
    _django = get_wsgi_application()

from mnemogate.operations.migrate import ensure_restored
from mnemogate.runtime import logs, waiting
from mnemogate.runtime.admission import Admission

application = Admission(_django)
logs.capture_threads()
waiting.for_the_database(ensure_restored)
waiting.stop_waiting_for_silence()

if not settings.REDIS_URL:
    from mnemogate.runtime.workers import start_embedded_worker

    start_embedded_worker()
