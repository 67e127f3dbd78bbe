"""Reads of endpoints, golden cases and check keys, limited to what the actor may see."""

from django.db.models import QuerySet

from governance.evaluation.models import Case, CheckKey, Endpoint, Use
from governance.verifiers.judge import Judge
from governance.verifiers.replay import Replay
from memory.errors import NotFound
from memory.workspaces.actors import SYSTEM, Actor

#: The endpoints that can serve each verifier, the preferred one first.
NEEDS = {Replay.name: (Use.RUNNER, Use.MODEL), Judge.name: (Use.JUDGE,)}


def endpoints(actor: Actor) -> QuerySet[Endpoint]:
    found = actor.workspace.endpoints.all()
    return found if actor.id == SYSTEM or actor.is_admin else found.none()


def endpoint(actor: Actor, use: str) -> Endpoint:
    found = endpoints(actor).filter(use=use).first()
    if found is None:
        raise NotFound("No such endpoint is set up.")
    return found


def endpoint_for(actor: Actor, verifier: str) -> Endpoint | None:
    uses = NEEDS.get(verifier, ())
    found = {each.use: each for each in endpoints(actor).filter(use__in=uses)} if uses else {}
    return next((found[use] for use in uses if use in found), None)


def lacking_endpoints(actor: Actor) -> set[str]:
    """The verifiers that cannot run, in one query."""
    present = set(endpoints(actor).values_list("use", flat=True))
    return {verifier for verifier, uses in NEEDS.items() if present.isdisjoint(uses)}


def cases(actor: Actor) -> QuerySet[Case]:
    """An agent sees none, held out or not."""
    found = Case.objects.filter(agent__workspace=actor.workspace).order_by("id")
    return found if actor.sees_everything else found.none()


def case(actor: Actor, agent_id: str, case_id: str) -> Case:
    found = cases(actor).filter(agent=agent_id, id=case_id).first()
    if found is None:
        raise NotFound("There is no such case.")
    return found


def check_keys(actor: Actor) -> QuerySet[CheckKey]:
    found = actor.workspace.check_keys.order_by("-id")
    return found if actor.is_admin else found.none()
