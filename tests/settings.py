"""The real settings, in a throw-away data folder, on the database that the environment names."""

import atexit
import os
import shutil
import tempfile

_folder = tempfile.mkdtemp(prefix="mnemogate-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)

# A developer's own DATABASE_URL or REDIS_URL must never be touched by the tests.
for _name in ("DATABASE_URL", "REDIS_URL", "MNEMOGATE_URL", "MNEMOGATE_SECRET_KEY"):
    os.environ.pop(_name, None)
# Nor their mail server or identity provider.
for _name in ("MNEMOGATE_SMTP", "MNEMOGATE_OIDC_ISSUER", "MNEMOGATE_PROXIES"):
    os.environ.pop(_name, None)
# Nor must their limits, old keys or log format change what the tests see.
for _name in ("REQUESTS_PER_MINUTE", "PROPOSALS_PER_MINUTE", "OLD_SECRET_KEYS", "LOGS"):
    os.environ.pop(f"MNEMOGATE_{_name}", None)
os.environ |= {"MNEMOGATE_DATA": _folder, "MNEMOGATE_EMBEDDER": "none"}
if _url := os.environ.get("TEST_DATABASE_URL"):
    os.environ["DATABASE_URL"] = _url

from mnemogate.settings import *  # noqa: E402, F403
from mnemogate.settings import ALLOWED_HOSTS, DATABASES  # noqa: E402

if not _url:
    # A file, so that threads see one database and wait for each other as they do in use.
    DATABASES["default"]["TEST"] = {"NAME": f"{_folder}/test.sqlite3"}
ALLOWED_HOSTS.append("testserver")
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True
