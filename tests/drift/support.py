from datetime import timedelta

from django.utils import timezone

from audit import sealer
from governance.drift import refresh
from memory.documents.models import Document
from memory.runs.models import Outcome, Run, ServedVersion
from memory.workspaces.models import Workspace
from tests.support.world import add, ok


def run_scored(agent, score, *, source="test", used=(), **start):
    """One run through the API."""
    run = ok(agent.post("/runs", start))
    body = {"score": score, "source": source, "used": list(used)}
    ok(agent.post(f"/runs/{run['id']}/outcomes", body))
    return run["id"]


def many_runs(agent, scores, *, used=lambda place: (), days_ago=0):
    """Runs on the agent's live versions, stored directly. A score may be a dict by source."""
    holder, at = agent.holder, timezone.now() - timedelta(days=days_ago)
    runs = Run.objects.bulk_create(
        Run(
            workspace=holder.workspace, agent=holder, budget=400, tokens=100, trust=2, created_at=at
        )
        for _ in scores
    )
    ServedVersion.objects.bulk_create(
        ServedVersion(run=run, document=document, version=document.version)
        for document in Document.objects.filter(agents=holder)
        for run in runs
    )
    Outcome.objects.bulk_create(
        Outcome(run=run, source=source, reporter=holder.id, score=value, used=list(used(place)))
        for place, (run, score) in enumerate(zip(runs, scores, strict=True))
        for source, value in (score if isinstance(score, dict) else {"test": score}).items()
    )
    return runs


def grow(world, *texts, document="rules"):
    applied = world.approve(world.agent.propose(document, changes=[*map(add, texts)]))
    assert applied["status"] == "applied"
    return world.reviewer.read(f"/documents/{document}")


def credit(world, document="rules"):
    found = world.reviewer.read(f"/documents/{document}/credit")["results"]
    return {each["entry"]: each for each in found}


def catch_up(world):
    """What the routine does, once the log has been sealed."""
    sealer.seal(world.workspace.id)
    refresh.catch_up(Workspace.objects.get(id=world.workspace.id))


def alarms(world):
    catch_up(world)
    return world.reviewer.read("/alarms")["results"]
