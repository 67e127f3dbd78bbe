"""Settings come from the environment; docs/reference/settings.md lists the variables."""

import os
from ipaddress import ip_network
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
import django_stubs_ext
from django.core.exceptions import ImproperlyConfigured

from memory import limits
from mnemogate.config import addresses, data_folder, mail, sso

django_stubs_ext.monkeypatch()


def _whole_number(variable: str, default: int, most: int = 100_000, *, least: int = 0) -> int:
    text = os.environ.get(variable) or str(default)
    if not text.isdecimal() or not least <= int(text) <= most:
        raise ImproperlyConfigured(f"{variable} must be a whole number from {least} to {most}.")
    return int(text)


PACKAGE = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent
DATA_FOLDER = data_folder.prepare()

DEBUG = False
SECRET_KEY = os.environ.get("MNEMOGATE_SECRET_KEY") or data_folder.secret_key(DATA_FOLDER)
SECRET_KEY_FALLBACKS = os.environ.get("MNEMOGATE_OLD_SECRET_KEYS", "").split()
BASE_URL = (os.environ.get("MNEMOGATE_URL") or data_folder.last_address(DATA_FOLDER)).rstrip("/")
addresses.check_own(BASE_URL)
ALLOWED_HOSTS = [
    "localhost",
    "127.0.0.1",
    "[::1]",
    urlsplit(BASE_URL).hostname or "localhost",
    *os.environ.get("MNEMOGATE_HOSTS", "").replace(",", " ").split(),
]
CSRF_TRUSTED_ORIGINS = [BASE_URL]
CSRF_FAILURE_VIEW = "memory.web.errors.csrf_failure"
# Cookies do not keep ports apart, and other things run on localhost.
SESSION_COOKIE_NAME = "mnemogate_session"
CSRF_COOKIE_NAME = "mnemogate_csrf"

USES_TLS = BASE_URL.startswith("https:")
PROXIES = _whole_number("MNEMOGATE_PROXIES", 0)
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = USES_TLS
# Only a proxy knows how a request came, and without one any client could claim anything.
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if PROXIES else None
SECURE_SSL_REDIRECT = USES_TLS and bool(PROXIES)
SECURE_SSL_HOST = urlsplit(BASE_URL).netloc
SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
SECURE_HSTS_SECONDS = (
    _whole_number("MNEMOGATE_HSTS_SECONDS", 365 * 86_400, 10**9) if USES_TLS else 0
)
# HSTS for subdomains, and preloading, bind hosts that are not ours to decide for.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

RATES_PER_MINUTE = {
    "requests": _whole_number("MNEMOGATE_REQUESTS_PER_MINUTE", 60_000, 10**7),
    "proposals": _whole_number("MNEMOGATE_PROPOSALS_PER_MINUTE", 3_000, 10**7),
}

_smtp = mail.server_at(os.environ.get("MNEMOGATE_SMTP", ""))
SENDS_MAIL = bool(_smtp.host)
# Django's default would try a server on this machine that nobody named.
EMAIL_BACKEND = f"django.core.mail.backends.{'smtp' if SENDS_MAIL else 'dummy'}.EmailBackend"
EMAIL_HOST, EMAIL_PORT = _smtp.host, _smtp.port
EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = _smtp.user, _smtp.password
EMAIL_USE_TLS, EMAIL_USE_SSL = _smtp.scheme == "smtp+tls", _smtp.scheme == "smtps"
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = (
    os.environ.get("MNEMOGATE_MAIL_FROM") or f"Mnemogate <mnemogate@{urlsplit(BASE_URL).hostname}>"
)

EMBEDDER = os.environ.get("MNEMOGATE_EMBEDDER") or "Xenova/all-MiniLM-L6-v2"
EMBEDDER_KEY = os.environ.get("MNEMOGATE_EMBEDDER_KEY", "")
EMBEDDER_SECONDS: float = _whole_number("MNEMOGATE_EMBEDDER_SECONDS", 2, 60, least=1)

# The judge of every workspace that has none of its own.
JUDGE_URL = os.environ.get("MNEMOGATE_JUDGE_URL", "").strip()
JUDGE_MODEL = os.environ.get("MNEMOGATE_JUDGE_MODEL", "").strip()
JUDGE_KEY = os.environ.get("MNEMOGATE_JUDGE_KEY", "").strip()
if (JUDGE_URL or JUDGE_MODEL or JUDGE_KEY) and not (
    JUDGE_URL.startswith(("http://", "https://")) and JUDGE_MODEL
):
    raise ImproperlyConfigured(
        "A judge needs both MNEMOGATE_JUDGE_URL, as in https://api.openai.com/v1, and "
        "MNEMOGATE_JUDGE_MODEL."
    )

try:
    PRIVATE_ENDPOINTS = [
        ip_network(each, strict=False)
        for each in os.environ.get("MNEMOGATE_PRIVATE_ENDPOINTS", "").replace(",", " ").split()
    ]
except ValueError:
    raise ImproperlyConfigured(
        "MNEMOGATE_PRIVATE_ENDPOINTS must list addresses or networks, as in 127.0.0.1,10.2.0.0/16."
    ) from None

AUDIT_VERIFY_MINUTES = _whole_number("MNEMOGATE_VERIFY_MINUTES", 60)
AUDIT_ARCHIVE_DAYS = _whole_number("MNEMOGATE_ARCHIVE_DAYS", 30)
AUDIT_ARCHIVE = os.environ.get("MNEMOGATE_ARCHIVE", "")
AUDIT_ARCHIVE_S3 = {
    "endpoint_url": os.environ.get("MNEMOGATE_ARCHIVE_ENDPOINT", ""),
    "region_name": os.environ.get("MNEMOGATE_ARCHIVE_REGION") or "us-east-1",
    "access_key": os.environ.get("MNEMOGATE_ARCHIVE_ACCESS_KEY", ""),
    "secret_key": os.environ.get("MNEMOGATE_ARCHIVE_SECRET_KEY", ""),
}
PURGE_HOURS = _whole_number("MNEMOGATE_PURGE_HOURS", 24)

INSTALLED_APPS = [
    # Ours come first, so that our commands and templates win.
    "mnemogate",
    "governance.learning.advisor",
    "governance.learning.reflection",
    "governance.learning.trials",
    "governance.learning.ranker",
    "governance.drift",
    "governance.importers",
    "governance.onboarding",
    "governance.compliance",
    "governance.compliance.integrity",
    "governance.incidents",
    "governance.forges",
    "governance.proposals",
    "governance.evaluation",
    "governance.notifications",
    "memory.runs",
    "memory.records",
    "memory.accounts",
    "memory.documents",
    "memory.workspaces",
    "memory.jobs",
    "memory.web",
    "audit",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "guardian",
]

MIDDLEWARE = [
    "mnemogate.runtime.probes.ProbeMiddleware",
    "mnemogate.runtime.request_log.RequestLogMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "memory.web.middleware.GuardMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]

ROOT_URLCONF = "mnemogate.urls"
APPEND_SLASH = False
TIME_ZONE = "UTC"
USE_I18N = False

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.static", "memory.web.templatetags.ui"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "memory.workspaces.pages.base.context",
                "governance.compliance.integrity.pages.banner",
            ],
        },
    }
]
FORM_RENDERER = "memory.web.forms.Renderer"
MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"

STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSETS / "static"]
WHITENOISE_USE_FINDERS = True

DATA_UPLOAD_MAX_MEMORY_SIZE = limits.REQUEST_BYTES
DATA_UPLOAD_MAX_NUMBER_FILES = limits.IMPORT_FILES
DATA_UPLOAD_MAX_NUMBER_FIELDS = limits.ENTRIES
# Uploads stay in memory: a temporary file would be a copy that erasure cannot reach.
FILE_UPLOAD_MAX_MEMORY_SIZE = limits.IMPORT_BYTES

AUTH_USER_MODEL = "workspaces.User"
AUTHENTICATION_BACKENDS = [
    "memory.accounts.backends.NameOrAddressBackend",
    "guardian.backends.ObjectPermissionBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {
        "NAME": "django.contrib.auth.password_validation.MinimumLengthValidator",
        "OPTIONS": {"min_length": 12},
    },
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
ANONYMOUS_USER_NAME = None
LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "home"
PASSWORD_RESET_TIMEOUT = 3600

ALLAUTH_TRUSTED_PROXY_COUNT = PROXIES
ACCOUNT_ADAPTER = "memory.accounts.adapters.account.AccountAdapter"
ACCOUNT_DEFAULT_HTTP_PROTOCOL = urlsplit(BASE_URL).scheme
# An address is stored only once it is verified, so signing in has none to verify.
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_REAUTHENTICATION_REQUIRED = True
ACCOUNT_REAUTHENTICATION_METHODS = ["password", "mfa"]
ACCOUNT_RATE_LIMITS = {
    "login": "30/m/ip",
    "login_failed": "10/m/ip,5/5m/key",
    "reset_password": "10/m/ip,3/h/key",
    "change_password": "5/m/user",
    "manage_email": "5/h/user",
    "invite": "50/h/user",
    "accept_invitation": "10/m/ip",
    "mail_link": "3/h/key",
}
MFA_ADAPTER = "memory.accounts.adapters.mfa.MFAAdapter"
MFA_TOTP_ISSUER = "Mnemogate"
MFA_TOTP_TOLERANCE = 1
MFA_RECOVERY_CODES_SHOW_ONCE = True
SSO = sso.provider_in(os.environ)
SOCIALACCOUNT_ADAPTER = "memory.accounts.adapters.social.SocialAdapter"
SOCIALACCOUNT_PROVIDERS = sso.for_allauth(SSO)
# Rate limits and spent codes, which every web process must see alike.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "accounts_cacheentry",
        "KEY_FUNCTION": "memory.accounts.backends.cache_key",
        # Past this, live entries are dropped, and a flood could wipe a limit.
        "OPTIONS": {"MAX_ENTRIES": 10_000_000},
    }
}

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATABASE_URL = os.environ.get("DATABASE_URL", "")
DATABASE_SECONDS = _whole_number("MNEMOGATE_DATABASE_SECONDS", 60)
if not DATABASE_URL:
    _database: dict[str, Any] = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": data_folder.private_file(DATA_FOLDER / "mnemogate.sqlite3"),
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # A deferred transaction fails, rather than waits, when it turns to writing.
            "transaction_mode": "IMMEDIATE",
            "timeout": 60,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; "
            "PRAGMA secure_delete=ON; PRAGMA temp_store=MEMORY",
        },
    }
else:
    addresses.check_database(DATABASE_URL)
    _database = dict(dj_database_url.parse(DATABASE_URL, engine="mnemogate.postgresql"))
    _database.setdefault("OPTIONS", {})["pool"] = {"min_size": 1, "max_size": 40, "timeout": 10}
    # By this name a restore finds the processes, on any machine, that still use the database.
    _database["OPTIONS"].setdefault("application_name", "mnemogate")
DATABASES = {"default": _database}

REDIS_URL = os.environ.get("REDIS_URL", "")
if REDIS_URL:
    REDIS_URL = addresses.checked_redis(REDIS_URL)
#: The in-memory broker reaches a worker only inside ``mnemogate serve``, which turns this on.
BROKER_REACHES_WORKER = bool(REDIS_URL)
CELERY_BROKER_URL = REDIS_URL or "memory://localhost"
CELERY_BROKER_TRANSPORT_OPTIONS = (
    # The health check is what notices that a worker's wait for a message has gone unanswered.
    {"socket_timeout": 5, "socket_connect_timeout": 2, "max_retries": 0, "health_check_interval": 5}
    if REDIS_URL
    else {"polling_interval": 0.02}
)
# Installations that share a Redis would otherwise take, and drop, each other's messages.
CELERY_TASK_DEFAULT_QUEUE = os.environ.get("MNEMOGATE_QUEUE") or "mnemogate"
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
# With a limit, the in-memory transport waits a second between jobs.
CELERY_WORKER_PREFETCH_MULTIPLIER = 4 if REDIS_URL else 0
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_TASK_IGNORE_RESULT = True
# A pooled connection goes back after each task, or a thread would keep one that has died.
CELERY_DB_REUSE_MAX = None if DATABASE_URL else 1000

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["memory.workspaces.api.authentication.KeyAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["governance.compliance.rights.late_writes.NotErasedSince"],
    "DEFAULT_PARSER_CLASSES": ["memory.web.parsers.StrictJSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "memory.web.schema.Schema",
    "EXCEPTION_HANDLER": "memory.web.problems.exception_handler",
    "UNAUTHENTICATED_USER": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Mnemogate",
    "DESCRIPTION": "Pull requests for an AI agent's memory. Clients must tolerate new fields and "
    "new enum values.",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
    "POSTPROCESSING_HOOKS": [],
    # They speak to maintainers, and most are inherited.
    "DISABLE_DOCSTRING_DESCRIPTIONS": True,
}

_logs = os.environ.get("MNEMOGATE_LOGS") or "text"
if _logs not in ("text", "json"):
    raise ImproperlyConfigured("MNEMOGATE_LOGS must be text or json.")
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "text": {
            "class": "mnemogate.runtime.logs.Formatter",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        },
        "json": {"class": "mnemogate.runtime.logs.JsonFormatter"},
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": _logs}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        # A refusal is the caller's to read.
        "django.request": {"level": "ERROR"},
        "mnemogate.requests": {"level": "INFO" if _logs == "json" else "WARNING"},
    },
}
