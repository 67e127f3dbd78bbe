from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core import context
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured, PermissionDenied
from django.http import HttpRequest
from django.utils.http import url_has_allowed_host_and_scheme

from memory.accounts import recent_sign_in, selectors, throttle
from memory.errors import Forbidden, TooMany
from memory.workspaces.models import User

#: allauth's other messages only repeat what the next page shows.
_MESSAGES = {
    "mfa/messages/totp_activated.txt": "Your second factor is on.",
    "mfa/messages/totp_deactivated.txt": "Your second factor is off.",
}


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    """Every way of signing in passes through here. ``signal_kwargs`` says which it was."""

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def pre_login(self, request: HttpRequest, user: User, **login: Any) -> None:
        if not user.is_active:
            raise Forbidden("This account is closed.")
        way = login["signal_kwargs"]["way"]
        # Any other way in would outlast the person's leaving their groups.
        if way not in ("sso", "printed link") and selectors.uses_sso(user):
            assert settings.SSO
            raise Forbidden(f"This account signs in with {settings.SSO.name}.")

    def post_login(self, request: HttpRequest, user: User, **login: Any) -> Any:
        way = login["signal_kwargs"]["way"]
        recent_sign_in.note_sign_in(request, by_link=way in ("printed link", "mailed link"))
        return super().post_login(request, user, **login)

    def is_reauthentication_required(self, **options: Any) -> bool:
        request = context.request
        if recent_sign_in.just_signed_in(request):
            return False
        return bool(self.get_reauthentication_methods(request.user))

    def validation_error(self, code: str, *arguments: Any) -> Any:
        if code in ("too_many_login_attempts", "rate_limited"):
            raise TooMany(throttle.TOO_MANY)
        return super().validation_error(code, *arguments)

    def _get_login_attempts_cache_key(self, request: HttpRequest, **credentials: str) -> str:
        """allauth's key includes the Host header, which the client chooses."""
        return credentials.get("username", "").lower()

    def get_client_ip(self, request: HttpRequest) -> str:
        try:
            return str(super().get_client_ip(request))
        except (ImproperlyConfigured, PermissionDenied):  # it did not come through the proxies
            return str(request.META["REMOTE_ADDR"])

    def is_safe_url(self, url: str) -> bool:
        return url_has_allowed_host_and_scheme(url, allowed_hosts=None)

    def is_ajax(self, request: HttpRequest) -> bool:
        return False

    def add_message(
        self, request: HttpRequest, level: int, message_template: str = "", *_: Any, **__: Any
    ) -> None:
        if message := _MESSAGES.get(message_template):
            super().add_message(request, level, message=message)
