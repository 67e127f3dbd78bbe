from typing import Any

from django import forms
from django.db.models import QuerySet

from governance.incidents.actions import Terms
from memory import limits
from memory.workspaces import selectors as people
from memory.workspaces.actors import Actor


def _moment(label: str) -> forms.DateTimeField:
    widget = forms.DateTimeInput({"type": "datetime-local"})
    return forms.DateTimeField(label=label, required=False, widget=widget)


class Ids(forms.MultipleChoiceField):
    """The action checks them."""

    widget = forms.MultipleHiddenInput

    def valid_value(self, value: str) -> bool:
        return True


class IncidentForm(forms.Form):
    reason = forms.CharField(label="What happened?", widget=forms.Textarea({"rows": 2}))
    origin = forms.CharField(
        label="Came from",
        required=False,
        max_length=limits.ORIGIN_CHARACTERS,
        widget=forms.TextInput({"class": "wide"}),
        help_text="A URL, tool, file or message, as the agent gave it. The start is enough, so "
        "https://example.com/ takes in the whole site. Capitals count.",
    )
    subject = forms.CharField(
        label="About this user",
        required=False,
        help_text="Their name, e-mail address or customer id.",
    )
    text = forms.CharField(
        label="Has these words", required=False, help_text="In its text or metadata, in a row."
    )
    since = _moment("Written from (UTC)")
    until = _moment("Written until (UTC)")
    agent = forms.ChoiceField(required=False)
    writers = forms.BooleanField(
        label="Include the runs that wrote these records",
        required=False,
        initial=True,
        help_text="A run that read a bad page may have been swayed in all else that it wrote.",
    )
    records = Ids(required=False)
    run = forms.CharField(required=False, widget=forms.HiddenInput)
    entry = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, actor: Actor, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.actor = actor
        agents: QuerySet[Any, Any] = people.agents(actor).values_list("id", "name")
        self.fields["agent"] = forms.ChoiceField(required=False, choices=[("", "Any"), *agents])

    def clean_subject(self) -> str:
        given = self.cleaned_data["subject"]
        found = people.subjects_named(self.actor, given)
        if not given or (found and found[0].external_id == given):
            return str(given)
        if len(found) != 1:
            ids = ", ".join(each.external_id for each in found[:10])
            raise forms.ValidationError(
                f"Several users match. Give one id: {ids}." if found else "No user matches this."
            )
        return found[0].external_id

    def clean_until(self) -> Any:
        """A browser gives no seconds, and the minute that was named counts whole."""
        until = self.cleaned_data["until"]
        return until and until.replace(second=until.second or 59, microsecond=999_999)

    @property
    def terms(self) -> Terms:
        given = {name: value for name, value in self.cleaned_data.items() if value}
        return Terms(**{name: given[name] for name in given.keys() - {"reason", "writers"}})
