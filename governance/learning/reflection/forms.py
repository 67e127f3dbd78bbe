from collections.abc import Iterable
from typing import Any

from django import forms

from memory import limits
from memory.documents.models import Document


class RuleForm(forms.Form):
    rulebook = forms.ChoiceField(
        required=False,
        error_messages={"invalid_choice": "The agent does not follow that one. Choose another."},
    )
    name = forms.CharField(label="Name, if the rulebook is new", required=False, initial="lessons")
    text = forms.CharField(
        label="Rule, with when it applies",
        strip=False,
        initial="- ",
        widget=forms.Textarea({"rows": 3, "class": "source"}),
    )
    rationale = forms.CharField(
        label="Why, and how to check it",
        max_length=limits.NOTE_CHARACTERS,
        widget=forms.Textarea({"rows": 2}),
    )

    def __init__(self, rulebooks: Iterable[Document], data: Any = None) -> None:
        choices = [*((each.id, each.name) for each in rulebooks), ("", "A new rulebook")]
        super().__init__(data, initial={"rulebook": choices[0][0]})
        field: Any = self.fields["rulebook"]
        field.choices = choices
