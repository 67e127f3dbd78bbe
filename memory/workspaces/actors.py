"""Who is acting. Every action and selector takes an Actor; there is no way to act as nobody."""

from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from functools import cached_property

from audit.ids import new_id
from memory.errors import Forbidden
from memory.workspaces.models import Agent, Member, Role, RoleGrant, User, Workspace

OPERATOR = "operator"
SYSTEM = "system"


class Via(StrEnum):
    BROWSER = "browser"
    TOKEN = "token"
    KEY = "key"
    COMMAND = "command"
    JOB = "job"
    SAMPLE = "sample"


@dataclass(frozen=True)
class Actor:
    """A member, an agent, the operator at the command line, or the system, in one workspace."""

    workspace: Workspace
    via: Via
    member: Member | None = None
    agent: Agent | None = None
    correlation: str = field(default_factory=lambda: new_id("cor"))
    #: Set for a request that came with a person's token.
    token_made_at: datetime | None = None

    @classmethod
    def person(cls, member: Member, via: Via) -> "Actor":
        return cls(member.workspace, via, member=member)

    @classmethod
    def of_agent(cls, agent: Agent) -> "Actor":
        return cls(agent.workspace, Via.KEY, agent=agent)

    @classmethod
    def operator(cls, workspace: Workspace) -> "Actor":
        return cls(workspace, Via.COMMAND)

    @classmethod
    def system(cls, workspace: Workspace, correlation: str = "") -> "Actor":
        """Mnemogate itself. ``correlation`` ties what it does to the request that led to it."""
        return cls(workspace, Via.JOB, correlation=correlation or new_id("cor"))

    @property
    def id(self) -> str:
        if self.member:
            return self.member.user_id
        if self.agent:
            return self.agent.id
        return OPERATOR if self.via is Via.COMMAND else SYSTEM

    @property
    def workspace_id(self) -> str:
        return self.workspace.id

    @property
    def user(self) -> User | None:
        return self.member.user if self.member else None

    @cached_property
    def roles(self) -> frozenset[Role]:
        if self.member is None:
            # Whoever can run commands holds the database, but is nobody's colleague in review.
            return frozenset({Role.ADMIN} if self.id == OPERATOR else ())
        grants = RoleGrant.objects.filter(user=self.member.user_id, content_object=self.workspace)
        return frozenset(
            map(Role.granted_by, grants.values_list("permission__codename", flat=True))
        )

    @property
    def is_admin(self) -> bool:
        return Role.ADMIN in self.roles

    @property
    def is_compliance(self) -> bool:
        return Role.COMPLIANCE in self.roles

    @property
    def is_reviewer(self) -> bool:
        """Admins review too. A limited reviewer also needs a grant for the document at hand."""
        return self.is_admin or Role.REVIEWER in self.roles

    @property
    def reviews_everything(self) -> bool:
        return self.is_admin or (self.is_reviewer and not (self.member and self.member.limited))

    @property
    def sees_everything(self) -> bool:
        return self.id == SYSTEM or self.reviews_everything or bool(self.roles - {Role.REVIEWER})

    def require_admin(self, to: str) -> None:
        if not self.is_admin:
            raise Forbidden(f"Only an admin may {to}.")

    def require_reviewer(self, to: str) -> None:
        if not self.is_reviewer:
            raise Forbidden(f"Only a reviewer may {to}.")
