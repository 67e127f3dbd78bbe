"""The WSGI application. Without Redis, the process that loads it also runs the jobs."""

import os

from django.conf import settings
from django.core.wsgi import get_wsgi_application

from mnemogate.startup import loading

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mnemogate.settings")

with loading():
    _django = get_wsgi_application()

from mnemogate import logs
from mnemogate.database import ensure_restored
from mnemogate.lanes import Lanes

application = Lanes(_django)
logs.capture_threads()
ensure_restored()

if not settings.REDIS_URL:
    from mnemogate.workers import start_embedded_worker

    start_embedded_worker()
