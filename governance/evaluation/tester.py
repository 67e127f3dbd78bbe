"""Outside CI as an actor. Apart from its authentication, which no command needs to load."""

from dataclasses import dataclass, field

from governance.evaluation.models import CheckKey
from memory.workspaces.actors import Actor


@dataclass(frozen=True)
class Tester(Actor):
    """It holds no role, so ordinary actions refuse it and ordinary selectors show it no memory."""

    key: CheckKey = field(kw_only=True)

    @property
    def id(self) -> str:
        return self.key.id
