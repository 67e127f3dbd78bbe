"""Which tables travel. Any that the personal-data registry leads to a workspace does."""

from collections.abc import Iterator
from typing import Any

from django.apps import apps
from django.contrib.auth.models import Permission
from django.contrib.contenttypes.models import ContentType
from django.db.models import AutoField, Model, QuerySet

from audit.registry import DECLARATIONS, Holds
from memory.workspaces.models import User

#: These belong to a member's account, through their field ``user``, and travel with it.
OF_ACCOUNTS = ("account.EmailAddress", "mfa.Authenticator", "socialaccount.SocialAccount")
#: Each installation numbers these for itself, so rows refer to them by natural key.
BY_NAME = (Permission, ContentType)

_MADE_BY_MIGRATING = "Every installation makes its own when it migrates."
_UNUSED = "It comes with a library, and stays empty."
LEFT_OUT = {
    "auth.Permission": _MADE_BY_MIGRATING,
    "contenttypes.ContentType": _MADE_BY_MIGRATING,
    "sessions.Session": "A session is signed with one installation's key.",
    "compliance.Purge": "It is about the files of one database.",
    "accounts.CacheEntry": "It counts recent attempts to sign in to one installation.",
    "auth.Group": _UNUSED,
    "auth.Group_permissions": _UNUSED,
    "workspaces.User_groups": _UNUSED,
    "workspaces.User_user_permissions": _UNUSED,
    "guardian.UserObjectPermission": _UNUSED,
    "guardian.GroupObjectPermission": _UNUSED,
    "account.EmailConfirmation": _UNUSED,
    "socialaccount.SocialApp": _UNUSED,
    "socialaccount.SocialToken": _UNUSED,
}

_ROWS_AT_ONCE = 200
#: A row with bytes can take megabytes.
_LARGE_ROWS_AT_ONCE = 20


def of_workspaces() -> list[type[Model]]:
    return [model for model, declared in DECLARATIONS.items() if declared.workspace]


def of_accounts() -> list[type[Model]]:
    return [model for model in DECLARATIONS if model._meta.label in OF_ACCOUNTS]


def carried() -> dict[str, type[Model]]:
    models: list[type[Model]] = [*of_workspaces(), User, *of_accounts()]
    return {model._meta.label: model for model in models}


def rows_in(model: type[Model], workspace_id: str) -> QuerySet[Any]:
    return model._base_manager.filter(**{DECLARATIONS[model].workspace: workspace_id})


def is_numbered(model: type[Model]) -> bool:
    return isinstance(model._meta.pk, AutoField)


def rows_at_once(model: type[Model]) -> int:
    is_large = Holds.BYTES in DECLARATIONS[model].fields.values()
    return _LARGE_ROWS_AT_ONCE if is_large else _ROWS_AT_ONCE


def faults() -> Iterator[str]:
    """Every way in which the models would make an export lose something. A test wants none."""
    travelling = carried()
    for model in apps.get_models(include_auto_created=True):
        label = model._meta.label
        if (label in travelling) == (label in LEFT_OUT):
            yield f"{label}: declare its workspace, or else give LEFT_OUT a reason."
    for label, model in travelling.items():
        for field in model._meta.concrete_fields:
            if field.is_relation and field.related_model not in (*travelling.values(), *BY_NAME):
                yield f"{label}.{field.name} refers to a table that does not travel."
    for model in of_workspaces():
        reached: Any = model
        for name in DECLARATIONS[model].workspace.split("__"):
            step = reached._meta.get_field(name)
            if step.null:
                yield f"{model._meta.label}: a row with no {name} would belong to no workspace."
            reached = step.related_model
