"""Writing to the audit log. Each app lists its kinds of event in its ``events`` module."""

import re
from dataclasses import dataclass
from typing import Protocol

from django.db import connection

from audit.models import Event

_OPAQUE = re.compile(r"[A-Za-z0-9_.:+-]{0,128}")

EVENT_TYPES: dict[str, "EventType"] = {}


class Acting(Protocol):
    """Who did it, where, and through which channel. One request has one correlation id."""

    @property
    def id(self) -> str: ...
    @property
    def via(self) -> str: ...
    @property
    def workspace_id(self) -> str: ...
    @property
    def correlation(self) -> str: ...


@dataclass(frozen=True)
class EventType:
    """``phrase`` stands between the actor and the target when the event is shown."""

    name: str
    phrase: str

    def __post_init__(self) -> None:
        if EVENT_TYPES.setdefault(self.name, self) != self:
            raise ValueError(f"The event {self.name} is declared twice.")

    def record(self, actor: Acting, target: str, *, document: str = "", **data: object) -> Event:
        event = self.build(actor, target, document=document, **data)
        event.save()
        return event

    def build(self, actor: Acting, target: str, *, document: str = "", **data: object) -> Event:
        """An unsaved event, for ``bulk_create``."""
        if not connection.in_atomic_block:
            raise RuntimeError("An event must commit together with the change that it describes.")
        refuse_text(data)
        return Event(
            workspace=actor.workspace_id,
            name=self.name,
            actor=actor.id,
            via=actor.via,
            target=target,
            document=document,
            correlation=actor.correlation,
            data=data,
        )


def refuse_text(value: object) -> None:
    match value:
        case dict():
            refuse_text([*value, *value.values()])
        case list() | tuple():
            for item in value:
                refuse_text(item)
        case str() if _OPAQUE.fullmatch(value):
            pass
        case int() if abs(value) < 2**53:  # canonical JSON has no larger
            pass
        case None:
            pass
        case _:
            raise ValueError("Events hold ids, digests and whole numbers, never text.")
