from typing import Any

from django.forms import BaseForm
from django.forms.renderers import TemplatesSetting

from memory.errors import Invalid


class Renderer(TemplatesSetting):
    form_template_name = "parts/form.html"


def cleaned(form: BaseForm) -> dict[str, Any]:
    """The form's values, or a refusal that names each field at fault."""
    if form.is_valid():
        return form.cleaned_data
    faults = (
        f"{form[name].label}: {message}" if name in form.fields else str(message)
        for name, messages in form.errors.items()
        for message in messages
    )
    raise Invalid(" ".join(faults))
