"""Rate limits. ACCOUNT_RATE_LIMITS has the figures."""

from allauth.core import ratelimit
from django.http import HttpRequest

from memory.errors import TooMany
from memory.workspaces.models import User

TOO_MANY = "There have been too many attempts. Wait a few minutes, or an hour for mail, and retry."


def count(
    request: HttpRequest, action: str, key: str | None = None, user: User | None = None
) -> None:
    """Count a POST, or refuse it. Call this outside a transaction, which could undo the count."""
    if not ratelimit.consume(request, action=action, key=key, user=user):
        raise TooMany(TOO_MANY)
