from typing import Any

from django import forms

from governance.notifications.models import Format
from memory.errors import Invalid
from memory.web import allowed_addresses

_UNREMEMBERED = {"autocomplete": "off"}


class ChannelForm(forms.Form):
    """Topics are ticked beside it, since each has a name as well as a title."""

    name = forms.CharField(
        max_length=100, widget=forms.TextInput(_UNREMEMBERED | {"placeholder": "#memory-review"})
    )
    format = forms.ChoiceField(choices=Format.choices)
    url = forms.CharField(
        label="Address",
        widget=forms.URLInput(_UNREMEMBERED | {"placeholder": "https://hooks.example.com/…"}),
        help_text="Stored encrypted, and never shown again.",
    )

    def clean_url(self) -> str:
        url: str = self.cleaned_data["url"]
        try:
            if url:
                allowed_addresses.parse_url(url, is_secret=True)
        except Invalid as refusal:
            raise forms.ValidationError(refusal.detail) from refusal
        return url


class ChangeChannelForm(ChannelForm):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        del self.fields["format"]
        url = self.fields["url"]
        url.label, url.required = "New address", False
        url.help_text = "Leave this empty to keep the stored one."
