import logging
from typing import Any

from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from django.http import HttpRequest
from django.urls import reverse

from memory.accounts.actions import sso
from memory.accounts.pages.base import let_in
from memory.errors import Forbidden
from memory.workspaces.pages.base import done

logger = logging.getLogger(__name__)


class SocialAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    """allauth speaks the protocol. Accounts are ours to make, and no claim or token is stored."""

    def populate_user(self, request: HttpRequest, sociallogin: Any, data: Any) -> Any:
        return sociallogin.user

    def pre_social_login(self, request: HttpRequest, sociallogin: Any) -> None:
        said, state = sociallogin.account.extra_data, sociallogin.state
        token, userinfo = said.get("id_token", {}), said["userinfo"]
        if token.get("sub") != userinfo["sub"]:
            raise Forbidden("The provider's identity token is missing, or names someone else.")
        # Providers differ in which of the two holds the groups.
        claims = token | userinfo
        if claims.get("email") != token.get("email"):
            claims |= {name: userinfo.get(name) for name in sso.VERIFIED_CLAIMS}
        identity = sso.Identity.of(claims)
        if state["process"] == "connect" and request.user.is_authenticated:
            sso.arrive(identity, connecting=request.user)
            response = done(request, reverse("account"), "Single sign-on is connected.")
        else:
            response = let_in(request, sso.arrive(identity), "sso", state.get("next"))
        raise ImmediateHttpResponse(response)

    def on_authentication_error(self, request: HttpRequest, provider: Any, **fault: Any) -> None:
        if error := fault["exception"]:
            logger.warning("Single sign-on failed: %s.", type(error).__name__)
        raise Forbidden("Single sign-on was cancelled, failed or took too long. Try again.")
