from functools import partial

from django.db import models

from audit.ids import new_id

ID_LENGTH = 40


def id_field(prefix: str) -> "models.CharField[str, str]":
    """A primary key that is an opaque string with a prefix."""
    return models.CharField(
        primary_key=True, max_length=ID_LENGTH, default=partial(new_id, prefix), editable=False
    )
