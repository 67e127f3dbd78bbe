from django.contrib.auth import login
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_GET

from memory.errors import NotFound
from memory.workspaces import selectors
from memory.workspaces.actions import sign_in
from memory.workspaces.pages.base import PageRequest


@login_required
def home(request: PageRequest) -> HttpResponse:
    member = selectors.memberships(request.user).first()
    if member is None:
        raise NotFound("You are not a member of any workspace.")
    return redirect(member.workspace)


@require_GET
def with_link(request: HttpRequest, secret: str) -> HttpResponse:
    member = sign_in.use_link(secret)
    login(request, member.user, backend="django.contrib.auth.backends.ModelBackend")
    return redirect(member.workspace)
