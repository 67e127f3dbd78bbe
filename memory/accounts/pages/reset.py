"""A forgotten password."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth.views import PasswordResetConfirmView
from django.db import DataError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from memory.accounts import throttle
from memory.accounts.actions import recovery
from memory.accounts.pages.account import reworded
from memory.workspaces.actions import sign_in
from memory.workspaces.pages.base import done


class AddressForm(forms.Form):
    email = forms.EmailField(
        label="E-mail address", widget=forms.EmailInput({"autocomplete": "email"})
    )


@require_http_methods(["GET", "HEAD", "POST"])
def ask(request: HttpRequest) -> HttpResponse:
    if not settings.SENDS_MAIL:
        return redirect("sign-in")
    form = AddressForm(request.POST or None)
    if not form.is_valid():
        return render(request, "accounts/reset.html", {"form": form})
    address = form.cleaned_data["email"].lower()
    throttle.count(request, "reset_password", address)
    recovery.ask_for_reset(address)
    return done(request, reverse("sign-in"), "If an account has that address, mail is on its way.")


class Confirm(PasswordResetConfirmView):
    template_name = "accounts/reset_confirm.html"

    def get_user(self, uidb64: str) -> Any:
        try:
            return super().get_user(uidb64)
        except DataError:  # it decodes to a NUL, which PostgreSQL refuses
            return None

    def get_form(self, form_class: Any = None) -> Any:
        return reworded(super().get_form(form_class))

    def form_valid(self, form: Any) -> HttpResponse:
        sign_in.set_password(form.user, form.cleaned_data["new_password1"])
        return done(self.request, reverse("sign-in"), "Your password is set. Sign in with it.")


confirm = Confirm.as_view()
