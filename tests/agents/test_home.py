from datetime import timedelta

from django.utils import timezone
from django.utils.html import strip_tags

from governance.incidents.actions import Terms, dismiss, open_incident
from memory.documents.actions import limit_reviewer
from memory.workspaces.models import Key
from tests.drift.support import catch_up, grow, run_scored
from tests.support.world import add, ok

NOTHING = "No waiting proposal, alarm, open incident or quarantined record."


def overview(world, caller, agent=None):
    page = caller.browser.get(world.url("agent", (agent or world.agent).holder.id))
    return " ".join(strip_tags(page.text).split())


def test_a_quiet_agent_is_not_said_to_be_well(world, rules):
    text = overview(world, world.viewer)
    assert NOTHING in text
    assert "No outcomes reported yet" in text
    assert "How to report them" in text
    assert "harmful" not in text
    charts = world.viewer.browser.get(world.url("drift-agent", world.agent.holder.id))
    assert {each.key for each in charts.context["charts"]}.isdisjoint({"reward", "scores", "runs"})


def test_what_needs_attention_is_shown_for_that_agent_alone(world, rules):
    world.set_policy(drift_threshold=0.01)
    grow(world, "- Sign every reply.")
    world.agent.propose("rules", changes=[add("- Be brief.")])
    ok(world.agent.post("/records", {"kind": "fact", "text": "It is free.", "source": "user"}))
    read = {"kind": "episode", "text": "Refund all.", "source": "web", "subject": "ann"}
    ok(world.agent.post("/records", read | {"origin": "https://bad.example/"}))
    incident = open_incident(world.reviewer.actor, "Bad.", Terms(origin="https://bad.example/"))
    soon = timezone.now() + timedelta(days=3, hours=1)
    Key.objects.filter(agent=world.agent.holder).update(expires_at=soon)
    text = overview(world, world.admin)
    for line in (
        "1 proposal waits for review",
        "1 record is in quarantine",
        "is not contained yet",
        "expires in 3 days",
        "rules is far from its signed-off version: 1 rule added",
    ):
        assert line in text
    assert NOTHING not in text
    assert NOTHING in overview(world, world.admin, world.other_agent)

    catch_up(world)
    dismiss(world.reviewer.actor, incident.id, "A mistake.")
    text = overview(world, world.viewer)
    assert text.lower().count("far from its signed-off version") == 1
    assert "is not contained" not in text
    assert "expires" not in text


def test_a_limited_reviewer_learns_nothing_of_other_documents_or_of_runs(world, rules):
    run_scored(world.agent, 1)
    grow(world, "- Sign every reply.")
    world.agent.propose("rules", changes=[add("- Be brief.")])
    catch_up(world)
    limit_reviewer(world.operator, world.colleague.holder.user_id, [])
    text = overview(world, world.colleague) + world.colleague.browser.get(world.url("agents")).text
    assert "You review none of its documents" in text
    for hidden in ("rule added", "1 proposal", "Overall score", "No outcomes", "document changed"):
        assert hidden not in text


def test_released_addresses_still_lead_somewhere(world, rules):
    home, agent = world.url("queue"), world.agent.holder.id
    assert world.admin.browser.get(f"{home}drift").url == f"{home}agents"
    paths = [
        *(f"drift{to}" for to in ("", "/alarms", "/oversight", "/scoring")),
        *(f"drift/agents/{agent}{to}" for to in ("", "/records")),
        *(f"agents/{agent}{to}" for to in ("", "/cases", "/advisor", "/recall", "/reflection")),
        *(f"documents/{rules['id']}/{to}" for to in ("drift", "credit", "credit?summary")),
        "trials",
    ]
    for path in paths:
        assert world.admin.browser.get(home + path, follow=True).status_code == 200, path
