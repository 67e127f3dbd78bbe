"""Reads of endpoints, golden cases and check keys, limited to what the actor may see."""

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from governance.evaluation.models import (
    USUAL_SECONDS,
    Case,
    CheckKey,
    Endpoint,
    Measurement,
    Measuring,
    Use,
)
from governance.verifiers.judge import Judge
from governance.verifiers.replay import Replay
from memory.errors import Forbidden, NotFound
from memory.workspaces import selectors as people
from memory.workspaces.actors import SYSTEM, Actor
from memory.workspaces.models import Agent, Workspace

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
    if verifier == Judge.name:
        return judge_of(actor.workspace)
    uses = NEEDS.get(verifier, ())
    found = {each.use: each for each in endpoints(actor).filter(use__in=uses)} if uses else {}
    return next((found[use] for use in uses if use in found), None)


def lacking_endpoints(actor: Actor) -> set[str]:
    """The verifiers that cannot run, in one query."""
    present = set(endpoints(actor).values_list("use", flat=True))
    present |= {Use.JUDGE} if settings.JUDGE_URL else set()
    return {verifier for verifier, uses in NEEDS.items() if present.isdisjoint(uses)}


def judge_of(workspace: Workspace) -> Endpoint | None:
    """Its own, or else the operator's. Only admins may be shown its address."""
    judge = workspace.endpoints.filter(use=Use.JUDGE).first()
    if judge is None and settings.JUDGE_URL:
        judge = Endpoint(
            workspace=workspace,
            use=Use.JUDGE,
            url=settings.JUDGE_URL,
            model=settings.JUDGE_MODEL,
            seconds=USUAL_SECONDS,
        )
        judge.is_operators = True
    return judge


def second_judge_of(first: Endpoint) -> Endpoint:
    return first.workspace.endpoints.filter(use=Use.SECOND_JUDGE).first() or first


def measurements(workspace: Workspace) -> dict[str, Measurement]:
    """The latest completed one of each judge, by its fingerprint."""
    completed = workspace.measurements.filter(status=Measuring.COMPLETED).order_by("id")
    return {each.judge: each for each in completed}


def tokens_this_month(workspace: Workspace) -> int:
    month = timezone.localdate().replace(day=1)
    return sum(workspace.token_use.filter(month=month).values_list("tokens", flat=True))


def is_past_token_cap(workspace: Workspace, *, after: int = 0) -> bool:
    cap = workspace.policy.judge_monthly_tokens
    return cap is not None and tokens_this_month(workspace) + after >= cap


def owner_of_cases(actor: Actor, name_or_id: str) -> Agent:
    agent = people.agent(actor, name_or_id)
    if not actor.sees_everything:
        raise Forbidden("You review certain documents only, and may not read test cases.")
    return agent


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
