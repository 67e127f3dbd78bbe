"""Keeping a browser that has given no second factor out of a workspace that requires one."""

from allauth.mfa.models import Authenticator
from django.http import HttpRequest
from django.urls import reverse

from memory.workspaces.models import Member

REQUIRED = "This workspace requires a second factor."
_PROVED = "second_factor"


def app_of(user_id: str) -> int | None:
    """The id of the person's authenticator app."""
    apps = Authenticator.objects.filter(user=user_id, type=Authenticator.Type.TOTP)
    found: int | None = apps.values_list("id", flat=True).first()
    return found


def note_proof(request: HttpRequest, user_id: str) -> None:
    request.session[_PROVED] = app_of(user_id)


def detour(request: HttpRequest, member: Member) -> str:
    """Where this browser must go first, if anywhere."""
    # Read as stored, so that a policy broken elsewhere still asks, and can still be mended.
    rules = member.workspace.rules
    if not (isinstance(rules, dict) and rules.get("second_factor_required")):
        return ""
    app = app_of(member.user_id)
    if app is None:
        return reverse("mfa_activate_totp", query={"required": "yes"})
    if request.session.get(_PROVED) != app:
        return reverse("mfa_reauthenticate", query={"next": request.get_full_path()})
    return ""
