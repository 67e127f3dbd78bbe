from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db.models import DateTimeField, F, Model
from django.utils import timezone

from audit.registry import DECLARATIONS
from memory.workspaces.models import Workspace


@contextmanager
def dated(workspace: Workspace, days_ago: float, *models: type[Model]) -> Iterator[None]:
    """Move back every time that is written to these tables meanwhile."""
    began, shift = timezone.now(), timedelta(days=days_ago)
    yield
    for model in models:
        ours = model._default_manager.filter(**{DECLARATIONS[model].workspace: workspace})
        for name in (f.name for f in model._meta.fields if isinstance(f, DateTimeField)):
            ours.filter(**{f"{name}__gte": began}).update(**{name: F(name) - shift})
