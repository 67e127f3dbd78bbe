import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django.forms import BaseForm
from django.forms.renderers import TemplatesSetting

from memory.errors import Conflict, Invalid, Refusal, TooLarge

#: Has each message by its field's name. ``app.js`` shows it beside that field of the posted form.
FIELD_ERRORS = "X-Field-Errors"
_MOST_CHARACTERS = 3_000


class Renderer(TemplatesSetting):
    form_template_name = "parts/form.html"


def cleaned(form: BaseForm) -> dict[str, Any]:
    """The form's values, or a refusal that names each field at fault."""
    if form.is_valid():
        return form.cleaned_data
    faults = {name: " ".join(map(str, messages)) for name, messages in form.errors.items()}
    refusal = Invalid(
        " ".join(
            f"{form[name].label}: {message}" if name in form.fields else message
            for name, message in faults.items()
        )
    )
    _place(refusal, {form.add_prefix(name): message for name, message in faults.items()})
    raise refusal


@contextmanager
def beside(field: str) -> Iterator[None]:
    """Show an action's objection to what was typed beside this field."""
    try:
        yield
    except (Invalid, Conflict, TooLarge) as refusal:
        _place(refusal, {field: refusal.detail})
        raise


def _place(refusal: Refusal, messages: Mapping[str, str]) -> None:
    # Proxies refuse a long header. Without one, the whole refusal is shown above the form.
    if len(header := json.dumps(messages)) <= _MOST_CHARACTERS:
        refusal.headers.setdefault(FIELD_ERRORS, header)
