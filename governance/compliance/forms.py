from typing import Self

from django import forms
from django.utils import timezone

from governance.compliance.models import RequestType
from memory import limits

_ASKED_FOR = {
    RequestType.ACCESS.value: "Access: see their data",
    RequestType.PORTABILITY.value: "Portability: take their data elsewhere",
    RequestType.RECTIFICATION.value: "Rectification: correct their data",
    RequestType.ERASURE.value: "Erasure: delete their data",
    RequestType.RESTRICTION.value: "Restriction: keep their data, unused",
}


class _AboutAPerson(forms.Form):
    subject = forms.CharField(
        label="Customer id", help_text="The id that your agents use for this person."
    )
    new_subject = forms.BooleanField(required=False, label="No agent has an id for this person")

    def about_one_person(self) -> Self:
        """For a page that has settled who is meant."""
        for name in ("subject", "new_subject"):
            self.fields[name].widget, self.fields[name].help_text = forms.HiddenInput(), ""
        return self


class RequestForm(_AboutAPerson):
    type = forms.ChoiceField(choices=_ASKED_FOR, label="They ask for")
    identifiers = forms.CharField(
        label="They also go by",
        required=False,
        widget=forms.Textarea({"rows": 3}),
        help_text="Names, e-mail addresses and phone numbers to search for as well, one a line.",
    )
    received_on = forms.DateField(
        initial=timezone.localdate, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d")
    )
    reference = forms.CharField(
        label="Case reference",
        required=False,
        max_length=limits.NAME_CHARACTERS,
        help_text="It outlives an erasure, so it must not name them. Left empty, one is made.",
    )


class RedactionForm(forms.Form):
    words = forms.CharField(
        label="Words to redact",
        strip=False,
        widget=forms.Textarea({"rows": 2, "class": "source"}),
    )
    reason = forms.CharField()


class HoldForm(_AboutAPerson):
    reason = forms.CharField(widget=forms.Textarea({"rows": 2}))
