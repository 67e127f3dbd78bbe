"""Which fields can hold personal data, and how that is exported and erased.

Each app declares its models in its ``personal_data`` module. A test fails on a field left out.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum

from django.apps import apps
from django.db.models import Model


class Holds(Enum):
    """What a field can hold. The value says how it is exported, then how it is erased."""

    NOTHING = ("not exported", "kept: ids, times, numbers and fixed words")
    TEXT = ("exported where it mentions the subject", "each mention is redacted")
    NAME = ("exported where it mentions the subject", "each mention becomes a valid, unique mark")
    JSON = ("exported where a string mentions the subject", "each mention is redacted")
    BYTES = ("exported as a file", "removed whole")
    DERIVED = ("not exported: computed from other fields", "replaced along with its source")
    IDENTITY = ("exported to the subject", "deleted, or replaced by an opaque id")
    ACCOUNT = ("shown to the user on their account page", "anonymised with the account")
    COPY = ("not exported: JSON of our own making", "each mention in a value is redacted")


@dataclass(frozen=True)
class Declaration:
    model: type[Model]
    workspace: str
    subject: str
    fields: Mapping[str, Holds]


DECLARATIONS: dict[type[Model], Declaration] = {}


def declare(model: type[Model], *, workspace: str = "", subject: str = "", **holds: str) -> None:
    """Declare a model's fields: ``declare(Comment, nothing="id author", text="text")``.

    ``workspace`` and ``subject`` are the lookups that lead from a row to those, if it has them.
    """
    fields = {name: Holds[kind.upper()] for kind, names in holds.items() for name in names.split()}
    DECLARATIONS[model] = Declaration(model, workspace, subject, fields)


def undeclared() -> list[str]:
    """Every field that is stored but not declared, or declared but not stored."""
    faults = []
    for model in apps.get_models(include_auto_created=True):
        stored = {field.name for field in model._meta.concrete_fields}
        declared = set(DECLARATIONS[model].fields) if model in DECLARATIONS else set()
        faults += [f"{model._meta.label}.{name}" for name in sorted(stored ^ declared)]
    return faults
