from typing import Any

from django import forms

from governance.forges.models import Forge, Kind


class ForgeForm(forms.Form):
    kind = forms.ChoiceField(label="Git host", choices=Kind.choices)
    url = forms.CharField(
        label="Repository's web address",
        widget=forms.URLInput({"placeholder": "https://github.com/OWNER/NAME"}),
    )
    token = forms.CharField(
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="It is stored encrypted, and never shown again.",
    )

    def __init__(self, data: Any = None, *, forge: Forge | None = None) -> None:
        super().__init__(data, initial={"kind": forge.kind, "url": forge.url} if forge else {})
