from typing import Any

from django.contrib.auth.views import LogoutView
from django.http import HttpRequest, HttpResponseBase
from django.urls import URLPattern, path
from django.utils.module_loading import import_string

from memory.accounts import api as views


def _page(route: str, view: str, name: str, **fixed: str) -> URLPattern:
    """Imported at its first visit: allauth's views are slow to load, and commands need none."""

    def load(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        found = import_string(f"memory.accounts.pages.{view}")
        response: HttpResponseBase = found(request, **arguments)
        return response

    return path(route, load, fixed, name=name)


api = [
    path("members", views.MembersView.as_view()),
    path("members/<str:member>", views.MemberView.as_view()),
    path("invitations", views.InvitationsView.as_view()),
    path("invitations/<str:id>", views.InvitationView.as_view()),
]

_IN = "w/<str:workspace>"

urlpatterns = [
    _page("sign-in", "sign_in.with_password", "sign-in"),
    _page("sign-in/<str:secret>", "sign_in.with_link", "sign-in-link"),
    path("sign-out", LogoutView.as_view(), name="sign-out"),
    _page("set-up/<str:secret>", "set_up.first_workspace", "set-up"),
    _page("workspaces/new", "set_up.another_workspace", "workspace-new"),
    _page("reset", "reset.ask", "password-reset"),
    _page("reset/<str:uidb64>/<str:token>", "reset.confirm", "password-reset-confirm"),
    _page("join/<str:secret>", "invitations.accept", "invitation"),
    _page("account", "account.account", "account"),
    _page("account/address", "account.address", "account-address"),
    _page("account/address/<str:token>", "account.confirm_address", "account-address-confirm"),
    _page(f"{_IN}/members/<str:user_id>/link", "sign_in.mail_link", "member-link"),
    _page(f"{_IN}/invitations", "invitations.index", "member-invitations"),
    _page(f"{_IN}/invitations/<str:invitation_id>/revoke", "invitations.revoke", "uninvite"),
    _page(f"{_IN}/groups", "groups.index", "member-groups"),
    _page(f"{_IN}/groups/<str:rule_id>/remove", "groups.remove", "group-remove"),
    # allauth looks these up by name.
    _page("sign-in", "sign_in.with_password", "account_login"),
    _page("account", "account.account", "mfa_index"),
    _page("code", "second_factor.authenticate", "mfa_authenticate"),
    _page("account/confirm", "second_factor.confirm_by_password", "account_reauthenticate"),
    _page("account/confirm/code", "second_factor.confirm_by_code", "mfa_reauthenticate"),
    _page("account/totp", "second_factor.activate", "mfa_activate_totp"),
    _page("account/totp/off", "second_factor.deactivate", "mfa_deactivate_totp"),
    _page("account/codes", "second_factor.view_codes", "mfa_view_recovery_codes"),
    _page("account/codes/new", "second_factor.renew_codes", "mfa_generate_recovery_codes"),
    _page("sso", "sso.start", "openid_connect_login", provider_id="sso"),
    _page("sso/callback", "sso.callback", "openid_connect_callback", provider_id="sso"),
]
