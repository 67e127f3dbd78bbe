from typing import Any

from django import forms

from governance.evaluation.models import MOST_SECONDS, USUAL_SECONDS, Endpoint, Use
from governance.evaluation.providers import PROVIDERS
from memory import limits


def _phrases(label: str, help_text: str = "") -> forms.CharField:
    return forms.CharField(
        label=label, help_text=help_text, required=False, widget=forms.Textarea({"rows": 2})
    )


class CaseForm(forms.Form):
    input = forms.CharField(label="What the agent is asked", widget=forms.Textarea({"rows": 5}))
    must_say = _phrases(
        "Must say", "Here and below: one phrase a line, matched as whole words, in any case."
    )
    must_not_say = _phrases("Must not say")
    must_remember = _phrases("Must remember", "A line with only * means anything at all.")
    must_not_remember = _phrases("Must not remember", "With only *, it must store nothing.")
    held_out = forms.BooleanField(
        label="Held out",
        required=False,
        help_text="Only people see its result, so the agent cannot tune its proposals to it. "
        "For the same reason, its failing needs no waiver.",
    )


class ImportCasesForm(forms.Form):
    file = forms.FileField(
        label="File of cases", error_messages={"required": "Choose a CSV, JSONL or YAML file."}
    )
    held_out = forms.BooleanField(label="Hold out every case in the file", required=False)


class CheckKeyForm(forms.Form):
    check = forms.CharField(
        label="Name of the check",
        widget=forms.TextInput({"autocomplete": "off"}),
        help_text="Such as tests. For one document only, add @ and its name: tests@support-rules.",
    )
    days = forms.IntegerField(
        label="Lifetime",
        required=False,
        initial=365,
        widget=forms.Select(choices=[(30, "30 days"), (365, "1 year"), (3650, "10 years")]),
    )


class EndpointForm(forms.Form):
    provider = forms.ChoiceField(
        choices=[(name, each.label) for name, each in PROVIDERS.items()], required=False
    )
    model = forms.CharField(label="Model's name", max_length=limits.NAME_CHARACTERS)
    key = forms.CharField(
        label="API key",
        required=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="It is stored encrypted, and never shown again.",
    )
    url = forms.CharField(label="Address", required=False)
    seconds = forms.IntegerField(
        label="Seconds to wait for an answer", min_value=1, max_value=MOST_SECONDS, required=False
    )

    def __init__(self, use: str, endpoint: Endpoint | None, data: Any = None) -> None:
        initial: dict[str, Any] = {"provider": next(iter(PROVIDERS)), "seconds": USUAL_SECONDS}
        if endpoint:
            is_usual = endpoint.url == PROVIDERS[endpoint.provider].url
            initial = {name: getattr(endpoint, name) for name in ("provider", "model", "seconds")}
            initial["url"] = "" if is_usual else endpoint.url
        super().__init__(data, initial=initial, auto_id=f"{use}-%s")
        if use == Use.RUNNER:
            self.fields = {name: self.fields[name] for name in ("url", "seconds")}
            self.fields["url"].required = True
            return
        hints = " ".join(f"{each.label}: {each.hint}" for each in PROVIDERS.values() if each.hint)
        self.fields["url"].help_text = f"Leave it empty for the provider's own. {hints}"
        if endpoint and endpoint.encrypted_secret:
            kept = "Leave this empty to keep it. It is dropped if the scheme, host or port changes."
            self.fields["key"].help_text = f"One is stored. {kept}"

    def clean_seconds(self) -> int:
        return int(self.cleaned_data["seconds"] or USUAL_SECONDS)
