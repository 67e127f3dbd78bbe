"""What the settings name by path."""

from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.http import HttpRequest
from django.utils.crypto import salted_hmac

from memory.accounts import selectors


class NameOrAddressBackend(ModelBackend):
    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **others: Any,
    ) -> Any:
        # The password decides between them, so no account can shut another out.
        for name in selectors.usernames_for(username or "") or [username or ""]:
            if user := super().authenticate(request, name, password):
                return user
        return None


def cache_key(key: str, prefix: str, version: int) -> str:
    """allauth's keys hold clients' addresses and one-time codes, which must not be stored."""
    return salted_hmac("cache", f"{prefix}:{version}:{key}", algorithm="sha256").hexdigest()
