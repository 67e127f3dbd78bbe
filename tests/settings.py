"""The real settings, in a throw-away data folder, on the database that the environment names."""

import atexit
import os
import shutil
import tempfile

from tests.support.environment import without_settings

_folder = tempfile.mkdtemp(prefix="mnemogate-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)

_FOR_THE_TESTS = {
    "DJANGO_SETTINGS_MODULE",
    "MNEMOGATE_CORPUS",
    "MNEMOGATE_DEPTH",
    "MNEMOGATE_REQUIRE_SERVICES",
}
for _name in os.environ.keys() - without_settings().keys() - _FOR_THE_TESTS:
    del os.environ[_name]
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
