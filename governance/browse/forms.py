"""The forms with which people make their own proposals."""

from collections.abc import Sequence
from typing import Any

from django import forms

from memory.documents.models import KIND_CHOICES, Document
from memory.web.templatetags.ui import rows_for
from memory.workspaces.models import Subject

#: As a block: a new one, for the person whom the records are about.
FOR_SUBJECT = "subject"


class ReasonField(forms.CharField):
    def __init__(self) -> None:
        super().__init__(
            label="Why",
            widget=forms.Textarea({"rows": 2}),
            error_messages={"required": "Say why. The reviewer reads it."},
        )


class SourceField(forms.CharField):
    """Text whose every space is kept."""

    def __init__(self, **options: Any) -> None:
        widget = forms.Textarea({"rows": 16, "class": "source", "spellcheck": "false"})
        super().__init__(strip=False, widget=widget, **options)


class NewDocumentForm(forms.Form):
    name = forms.CharField(help_text="Lower-case letters, digits and hyphens.")
    kind = forms.ChoiceField(
        choices=KIND_CHOICES,
        help_text="A rulebook is a list of rules, such as AGENTS.md. A core block is a short text "
        "that is always in the prompt. A skill is opened when it is needed.",
    )
    agent = forms.ChoiceField(required=False, label="For")
    subject = forms.CharField(
        required=False,
        label="Customer id (optional)",
        help_text="For a core block about one person.",
    )
    path = forms.CharField(
        required=False,
        label="Path (needed for a file)",
        help_text="Where it goes in your repository, such as .claude/settings.json.",
    )
    text = SourceField(
        help_text="Markdown, a skill's SKILL.md, a setting's JSON object, or a file's content."
    )
    rationale = ReasonField()

    def __init__(self, data: Any, agents: Sequence[tuple[str, str]]) -> None:
        super().__init__(data)
        agent: Any = self.fields["agent"]
        agent.choices = [*agents, ("", "No agent yet (shared)")]


class RemoveEntryForm(forms.Form):
    base_version = forms.IntegerField(required=False, widget=forms.HiddenInput)
    rationale = ReasonField()


class EditForm(forms.Form):
    base_version = forms.IntegerField(required=False, widget=forms.HiddenInput)
    entry = forms.CharField(required=False, widget=forms.HiddenInput)
    path = forms.CharField(help_text="Within the skill, such as references/notes.md.")
    text = SourceField(required=False)
    rationale = ReasonField()

    def __init__(self, data: Any, initial: dict[str, Any], label: str, is_new_file: bool) -> None:
        super().__init__(data, initial=initial)
        self.fields["text"].label = label
        self.fields["text"].widget.attrs |= {"rows": rows_for(initial["text"]), "autofocus": True}
        if not is_new_file:
            del self.fields["path"]


class PromotionForm(forms.Form):
    # Falling back to a new block would show everyone what was meant for one person.
    block = forms.ChoiceField(
        required=False,
        error_messages={
            "invalid_choice": "That block is not one that these records can go to. Choose another."
        },
    )
    name = forms.CharField(required=False, label="Name, if the block is new")
    text = SourceField(label="Text to add")
    rationale = ReasonField()

    def __init__(
        self, data: Any, blocks: Sequence[Document], subject: Subject | None, text: str
    ) -> None:
        own = [(b.id, f"{b.name}, served only for {subject}") for b in blocks if b.subject_id]
        if subject:
            own.append((FOR_SUBJECT, f"A new block, served only for {subject}"))
        general = [(b.id, f"{b.name}, served to everyone") for b in blocks if not b.subject_id]
        choices = [*own, *general, ("", "A new block, served to everyone")]
        name = "profile" if subject else "notes"
        super().__init__(data, initial={"block": choices[0][0], "name": name, "text": text})
        block: Any = self.fields["block"]
        block.choices = choices
        self.fields["text"].widget.attrs["rows"] = rows_for(text)
