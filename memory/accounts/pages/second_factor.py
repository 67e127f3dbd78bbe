"""allauth's pages for TOTP and for confirming who one is, in our templates and our log."""

from typing import Any

from allauth.account import views as account
from allauth.mfa.base import views as base
from allauth.mfa.recovery_codes import views as codes
from allauth.mfa.totp import views as totp
from django.db import transaction
from django.http import HttpRequest

from memory.accounts import events
from memory.errors import Invalid


class Authenticate(base.AuthenticateView):  # type: ignore[misc]
    template_name = "accounts/code.html"

    def dispatch(self, request: HttpRequest) -> Any:
        # allauth would take it for a security key's answer.
        if request.method == "POST" and "code" not in request.POST:
            raise Invalid("Give a code.")
        return super().dispatch(request)


class Activate(totp.ActivateTOTPView):  # type: ignore[misc]
    template_name = "accounts/totp_on.html"

    @transaction.atomic
    def form_valid(self, form: Any) -> Any:
        events.record_everywhere(events.SECOND_FACTOR_ADDED, self.request.user)
        return super().form_valid(form)


class Deactivate(totp.DeactivateTOTPView):  # type: ignore[misc]
    template_name = "accounts/totp_off.html"

    @transaction.atomic
    def form_valid(self, form: Any) -> Any:
        events.record_everywhere(events.SECOND_FACTOR_REMOVED, self.request.user)
        return super().form_valid(form)


authenticate = Authenticate.as_view()
activate = Activate.as_view()
deactivate = Deactivate.as_view()
confirm_by_code = base.ReauthenticateView.as_view(template_name="accounts/confirm.html")
confirm_by_password = account.ReauthenticateView.as_view(template_name="accounts/confirm.html")
view_codes = codes.ViewRecoveryCodesView.as_view(template_name="accounts/recovery_codes.html")
renew_codes = codes.GenerateRecoveryCodesView.as_view(template_name="accounts/recovery_renew.html")
