"""The runs that people are asked to score, so that the judge and each other can be checked."""

import random
from datetime import timedelta
from itertools import product

from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Right
from django.utils import timezone

from governance.drift import permissions
from memory.runs import selectors
from memory.runs.models import Outcome, OutcomeSource, Run
from memory.workspaces.actors import Actor

ASK_WITHIN = timedelta(days=14)
#: An id ends in random base 32.
_ENDINGS = ["".join(pair) for pair in product("0123456789abcdefghijklmnopqrstuv", repeat=2)]


def sampled(actor: Actor) -> QuerySet[Run]:
    """A fixed share of recent runs, drawn with the workspace's key so that no agent knows which."""
    shuffled = random.Random(actor.workspace.digest_key).sample(_ENDINGS, len(_ENDINGS))
    chosen = shuffled[: max(1, round(permissions.rules_of(actor).label_share * len(_ENDINGS)))]
    recent = selectors.runs(actor).filter(
        agent__in=actor.workspace.agents.all(),
        created_at__gte=timezone.now() - ASK_WITHIN,
        restricted=False,
    )
    return recent.alias(ending=Right("id", 2)).filter(ending__in=chosen)


def to_score(actor: Actor) -> QuerySet[Run]:
    """Finished runs that the actor has not scored, and that two others have not either."""
    actor.require_reviewer("score runs")
    permissions.require_overview(actor)
    outcomes = Outcome.objects.filter(run=OuterRef("id"))
    by_people = outcomes.filter(source=OutcomeSource.HUMAN, reporter__startswith="usr_")
    twice = by_people.values("run").annotate(count=Count("id")).filter(count__gt=1)
    return sampled(actor).filter(
        Q(ended_at__isnull=False) | Exists(outcomes),
        ~Exists(by_people.filter(reporter=actor.id)),
        ~Exists(twice),
    )
