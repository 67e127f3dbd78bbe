from allauth.account.adapter import get_adapter
from allauth.account.utils import get_next_redirect_url
from django import forms
from django.conf import settings
from django.contrib.auth.forms import UsernameField
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from memory.accounts import throttle
from memory.accounts.actions import recovery
from memory.accounts.pages.base import let_in
from memory.workspaces import selectors
from memory.workspaces.actions import sign_in
from memory.workspaces.pages.base import PageRequest, done, page


class SignInForm(forms.Form):
    username = UsernameField(
        label="User name or e-mail address",
        max_length=254,
        widget=forms.TextInput({"autofocus": True}),
    )
    password = forms.CharField(
        strip=False, widget=forms.PasswordInput({"autocomplete": "current-password"})
    )


@require_http_methods(["GET", "HEAD", "POST"])
def with_password(request: HttpRequest) -> HttpResponse:
    form, onward = SignInForm(request.POST or None), get_next_redirect_url(request)
    if form.is_valid():
        throttle.count(request, "login")
        if user := get_adapter(request).authenticate(request, **form.cleaned_data):
            return let_in(request, user, "password", onward)
        form.add_error(None, "That name and password do not match.")
    context = {"form": form, "next": onward, "sso": settings.SSO, "mails": settings.SENDS_MAIL}
    context["is_set_up"] = selectors.all_workspaces().exists()
    return render(request, "accounts/sign_in.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def with_link(request: HttpRequest, secret: str) -> HttpResponse:
    link = sign_in.find_link(secret)
    # Chat previews and mail scanners open links, so only a press of the button spends one.
    if request.method != "POST":
        return render(request, "accounts/sign_in_link.html", {"member": link.member})
    member = sign_in.use_link(link)
    way = "mailed link" if link.mailed else "printed link"
    return let_in(request, member.user, way, member.workspace.get_absolute_url())


@page("POST")
def mail_link(request: PageRequest, user_id: str) -> HttpResponse:
    actor = request.actor
    actor.require_admin("send sign-in links")
    member = selectors.member(actor, user_id)
    throttle.count(request, "mail_link", member.id)
    recovery.mail_link(actor, member.user_id)
    back = reverse("member", args=[actor.workspace.slug, member.user_id])
    return done(request, back, "The link is on its way.")
