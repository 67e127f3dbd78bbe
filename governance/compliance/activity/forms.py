from typing import Any

from django import forms

from governance.compliance.activity.scan import Cursor

MOST_WORDS = 12
MOST_CHARACTERS = 500


class DayField(forms.DateField):
    input_formats = ("%Y-%m-%d",)
    widget = forms.DateInput({"type": "date"}, "%Y-%m-%d")
    default_error_messages = {
        "required": "Give a date, as YYYY-MM-DD.",
        "invalid": "That is not a date. Write it as YYYY-MM-DD.",
    }


class PeriodForm(forms.Form):
    """Days in UTC, both included."""

    since = DayField(label="From")
    until = DayField(label="To")

    def clean(self) -> None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and until < since:
            self.add_error("until", "The period ends before it begins.")


def _choice(label: str) -> forms.CharField:
    """Any value is taken, as a link may bring one that the list does not offer."""
    return forms.CharField(label=label, required=False, widget=forms.Select({"aria-label": label}))


class FilterForm(PeriodForm):
    q = forms.CharField(label="Search", required=False)
    subject = forms.CharField(required=False, widget=forms.HiddenInput)
    actor = _choice("Actor")
    kind = _choice("Kind of event")
    document = _choice("Document")
    before = forms.CharField(required=False)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["since"].required = self.fields["until"].required = False

    def offer(self, name: str, choices: dict[str, str]) -> None:
        field = self.fields[name]
        field.widget.choices = [("", f"Any {str(field.label).lower()}"), *choices.items()]

    def clean_q(self) -> str:
        words: str = self.cleaned_data["q"]
        if len(words) > MOST_CHARACTERS or len(words.split()) > MOST_WORDS:
            raise forms.ValidationError(
                f"Search for at most {MOST_WORDS} words and {MOST_CHARACTERS} characters."
            )
        return words

    def clean_before(self) -> Cursor | None:
        text = self.cleaned_data["before"]
        cursor = Cursor.parse(text)
        if text and cursor is None:
            raise forms.ValidationError("The address names no place in the log. Search again.")
        return cursor
