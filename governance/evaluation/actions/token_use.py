from django.db.models import F
from django.utils import timezone

from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked

PAST_THE_CAP = "This month's cap on the judge's tokens is reached. An admin can raise it."


def count_tokens(actor: Actor, tokens: int) -> None:
    if tokens:
        with locked(actor.workspace):
            months = actor.workspace.token_use
            use, _ = months.get_or_create(month=timezone.localdate().replace(day=1))
            months.filter(id=use.id).update(tokens=F("tokens") + tokens)
