"""What the review page shows of a proposal's place among others, and among its reviewers."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from governance.proposals import attention, groups
from governance.proposals.models import Proposal, SecondReview
from memory.workspaces import selectors as people
from memory.workspaces.actors import Actor
from memory.workspaces.models import Role
from memory.workspaces.policy import BrokenPolicy

FELLOWS_SHOWN = 50


@dataclass(frozen=True)
class Team:
    actor: Actor
    proposal: Proposal

    @cached_property
    def fellows(self) -> list[Proposal]:
        found = groups.fellows(self.proposal).prefetch_related("current__changes")
        return list(attention.summarised(self.actor, found)[:FELLOWS_SHOWN])

    @property
    def assignees(self) -> list[tuple[str, str]]:
        roles = people.roles_by_user(self.actor)
        everyone = people.members(self.actor).values_list("user", "user__username")
        reviewing = {Role.ADMIN, Role.REVIEWER}
        return [(key, name) for key, name in everyone if reviewing.intersection(roles.get(key, ()))]

    @property
    def rejection_reasons(self) -> tuple[str, ...]:
        with suppress(BrokenPolicy):
            return self.actor.workspace.policy.rejection_reasons
        return ()

    @cached_property
    def second_review(self) -> SecondReview | None:
        if self.proposal.is_open:
            return None
        return SecondReview.objects.filter(proposal=self.proposal).exclude(decided_at=None).first()

    @property
    def names(self) -> dict[str, str]:
        ids = [each.proposer for each in self.fellows]
        ids += [self.second_review.reviewer] if self.second_review else []
        return people.actor_names(self.actor, ids)
