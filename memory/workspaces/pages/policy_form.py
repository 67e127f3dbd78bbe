"""The policy's form, made from Policy's own schema so that a new rule needs no work here."""

from collections.abc import Mapping, Sequence
from typing import Any

from django import forms
from django.http import QueryDict
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from memory.workspaces.models import Workspace
from memory.workspaces.policy import Policy, with_defaults

Choices = Sequence[tuple[str, str]]
_NUMBER_FAULTS = {
    "required": "Give a number.",
    "min_value": "Give a number of at least %(limit_value)s.",
    "max_value": "Give a number of at most %(limit_value)s.",
}


class LinesField(forms.Field):
    """A list of texts, one a line. Spaces are kept, since they matter in a pattern."""

    widget = forms.Textarea({"rows": 4, "class": "source", "spellcheck": "false"})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> list[str]:
        return [line for line in (value or "").replace("\r", "").split("\n") if line.strip()]


class PolicyForm(forms.Form):
    """``choices`` turns the lists that it names into checkboxes."""

    version = forms.IntegerField(widget=forms.HiddenInput, label="Version")
    solo = forms.BooleanField(
        required=False,
        label="Solo workspace",
        help_text="For someone who works alone. One approval is enough at any risk, and it may be "
        "the author's own.",
    )

    def __init__(
        self, workspace: Workspace, choices: Mapping[str, Choices], data: QueryDict | None = None
    ) -> None:
        super().__init__(
            data,
            initial={"version": workspace.policy_version, "solo": workspace.solo},
            label_suffix="",
        )
        stored = with_defaults(workspace.rules)
        for name, schema in Policy.model_json_schema()["properties"].items():
            field = _field(schema, stored[name], choices.get(name))
            field.label = Policy.model_fields[name].title or name
            field.help_text = f"{schema.get('description', '')} {field.help_text}".strip()
            self.fields[name] = field

    def clean(self) -> None:
        """Policy has the last word, and each of its objections goes to its field."""
        try:
            Policy.model_validate(self.rules)
        except ValidationError as error:
            for fault in error.errors():
                name = str(fault["loc"][0]) if fault["loc"] else None
                self.add_error(name, _in_plain_words(fault))

    @property
    def rules(self) -> dict[str, Any]:
        given = {name: self.cleaned_data.get(name) for name in Policy.model_fields}
        return {name: value for name, value in given.items() if value is not None}

    def main_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in ("solo", *Policy.main_rules)]

    def sections(self) -> list[tuple[str, list[forms.BoundField]]]:
        """The other rules, under their headings."""
        return [
            (each.heading, [self[n] for n in each.model_fields if n not in Policy.main_rules])
            for each in Policy.sections()
        ]


def _in_plain_words(fault: ErrorDetails) -> str:
    limits, typed = fault.get("ctx", {}), str(fault["input"])[:60]
    match fault["type"]:
        case "value_error":
            return f"{limits['error']}."
        case "greater_than":
            return f"Give a number above {limits['gt']:g}."
        case "too_long":
            return f"Give at most {limits['max_length']:,} lines."
        case "string_too_long":
            return f"“{typed}…” is longer than {limits['max_length']:,} characters."
        case "string_pattern_mismatch":
            return f"“{typed}” is not such a name. Use lower-case letters, digits and hyphens."
        case kind if kind.startswith("date_"):
            return f"“{typed}” is not a date. Write it as 2027-12-25."
    return f"{fault['msg']}."


def _field(schema: Mapping[str, Any], value: Any, choices: Choices | None) -> forms.Field:
    """A stored value that no ordinary control can show is offered as JSON, to be mended."""
    kind = schema.get("type")
    if kind == "boolean" and isinstance(value, bool):
        return forms.BooleanField(initial=value, required=False)
    if "anyOf" in schema and (value is None or type(value) is int):
        number = schema["anyOf"][0]
        if number.get("type") == "integer":
            return forms.IntegerField(
                initial=value,
                required=False,
                min_value=number.get("minimum"),
                max_value=number.get("maximum"),
                help_text="Leave it empty for no limit.",
            )
    if kind in ("integer", "number") and type(value) in (int, float):
        return (forms.IntegerField if kind == "integer" else forms.FloatField)(
            initial=value,
            min_value=schema.get("minimum", schema.get("exclusiveMinimum")),
            max_value=schema.get("maximum"),
            help_text=f"Default: {schema['default']:,}.",
            error_messages=_NUMBER_FAULTS,
        )
    if kind == "string" and isinstance(value, str):
        if options := schema.get("enum"):
            return forms.ChoiceField(initial=value, choices=[(each, each) for each in options])
        return forms.CharField(initial=value, required=False, widget=forms.Textarea({"rows": 2}))
    if schema.get("items", {}).get("type") == "string" and _is_lines(value):
        if choices is None:
            return LinesField(initial=value, required=False, help_text="One a line.")
        missing = [(each, f"{each} (not installed)") for each in value if each not in dict(choices)]
        return forms.MultipleChoiceField(
            initial=value,
            required=False,
            choices=[*choices, *missing],
            widget=forms.CheckboxSelectMultiple,
        )
    return forms.JSONField(
        initial=value,
        required=False,
        widget=forms.Textarea({"rows": 2, "class": "source"}),
        help_text="As JSON. Leave it empty for the default.",
    )


def _is_lines(value: object) -> bool:
    return isinstance(value, list) and all(
        isinstance(each, str) and each.strip() and not {"\r", "\n"} & set(each) for each in value
    )
