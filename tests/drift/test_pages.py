import csv

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from governance.drift import reviewer_metrics, runs_to_score, totals
from governance.drift.dashboards import overview
from governance.drift.dashboards.charts import written
from governance.drift.metrics import gauges
from governance.proposals.models import Drill, Proposal, Revision, SecondReview
from memory.documents.actions import limit_reviewer
from memory.documents.models import Version
from memory.runs.models import Outcome
from tests.drift.support import catch_up, grow, many_runs, run_scored
from tests.support.world import add, entry_with, ok


def addresses(world, document):
    agent = world.agent.holder.id
    return [
        *map(world.url, ["drift-oversight", "drift-scoring"]),
        *(world.url(name, agent) for name in ("drift-agent", "drift-records")),
        *(world.url(name, document["id"]) for name in ("document-drift", "document-credit")),
    ]


def table(caller, address, **query):
    return list(csv.reader(caller.browser.get(address, query).text.splitlines()))


def test_pages_open_with_no_data_and_only_for_those_who_may_see_them(world, elsewhere, rules):
    limit_reviewer(world.operator, world.colleague.holder.user_id, [])
    for address in addresses(world, rules):
        assert world.reviewer.browser.get(address).status_code == 200
        assert world.colleague.browser.get(address).status_code in (403, 404)
        assert elsewhere.admin.browser.get(address).status_code == 404
    for address in addresses(world, rules)[2:]:
        theirs = address.replace(world.url("queue"), elsewhere.url("queue"))
        assert elsewhere.admin.browser.get(theirs).status_code == 404


def test_the_overview_puts_the_worst_first_and_says_who_is_not_learning(world, rules):
    run_scored(world.agent, 1)
    world.set_policy(drift_threshold=0.01)
    grow(world, "- Sign every reply.")
    assert world.other_agent.holder.name < world.agent.holder.name
    catch_up(world)
    response = world.viewer.browser.get(world.url("agents"))
    found = [(agent.name, each.is_learning) for agent, each, _ in response.context["page"].rows]
    assert found == [("support", True), ("sales", False)]
    assert response.text.count("No outcomes reported yet") == 1


def test_dashboards_never_read_runs(world, rules):
    run_scored(world.agent, 1)
    catch_up(world)
    browser = world.reviewer.browser
    with CaptureQueriesContext(connection) as queries:
        browser.get(world.url("agents"))
        for address in addresses(world, rules):
            if not address.endswith(("scoring", "records", "credit")):
                browser.get(address)
    assert queries
    assert not [each for each in queries if '"runs_' in each["sql"]]


def test_charts_come_as_csv_for_the_chosen_period(world, rules):
    many_runs(world.agent, [0.2, 0.4], days_ago=1)
    many_runs(world.agent, [0.9])
    catch_up(world)
    address = world.url("drift-agent", world.agent.holder.id)
    head, *rows = table(world.viewer, address, csv="reward", days=7)
    assert (head, len(rows)) == (["Day", "7-day mean", "That day"], 7)
    assert rows[-1][0] == totals.ago(0).isoformat()
    assert [*map(float, rows[-1][1:])] == pytest.approx([0.5, 0.9])
    for query, status in [({"csv": "x"}, 404), ({"days": 5}, 400), ({"days": "x"}, 400)]:
        assert world.viewer.browser.get(address, query).status_code == status


def test_core_changes_diversity_and_stale_entries(world, rules):
    world.document("persona", "core", text="Be calm.\n")
    Version.objects.update(created_at=reviewer_metrics.span(40)[0])
    grow(world, "Stay kind.", document="persona")
    for text in ("- Sign every reply warmly.", "- Sign every reply coldly."):
        world.agent.propose("rules", changes=[add(text)])
    many_runs(world.agent, [1] * 4, used=lambda place: [entry_with(rules, "Greet")])
    catch_up(world)
    address = world.url("drift-agent", world.agent.holder.id)
    assert float(table(world.viewer, address, csv="core-changes")[-1][1]) == 0.25
    assert float(table(world.viewer, address, csv="diversity")[-1][1]) == pytest.approx(
        0.85, abs=0.01
    )
    stale = [each.entry.id for each in world.viewer.browser.get(address).context["stale"]]
    assert stale == [each["id"] for each in rules["entries"][2:]]


def test_memory_stays_text(world):
    document = world.document(text="- Say <img src=x> to all.\n")
    world.set_policy(label_share=1)
    run_scored(world.agent, 1, query="<img src=x>")
    for address in (world.url("document-credit", document["id"]), world.url("drift-scoring")):
        text = world.reviewer.browser.get(address).text
        assert "&lt;img src=x&gt;" in text
        assert "<img src=x>" not in text


def test_drills_count_in_the_catch_rate_only(world, rules):
    before = reviewer_metrics.reviewing(world.viewer.actor, 7)
    planted = world.agent.propose("rules", changes=[add("- Be brief.")])
    ok(world.reviewer.decide(planted, "reject", reason="No."))
    assert reviewer_metrics.reviewing(world.viewer.actor, 7).decisions == before.decisions + 1
    Proposal.objects.filter(id=planted["id"]).update(is_drill=True)
    Drill.objects.create(proposal_id=planted["id"], caught=True, decided_at=timezone.now())
    after = reviewer_metrics.reviewing(world.viewer.actor, 7)
    assert (after.decisions, after.approval_rate, after.catch_rate) == (before.decisions, 1, 1)


def test_second_reviews_give_a_kappa(world, rules):
    for place, (was_approved, agrees) in enumerate([(True, True), (False, True), (True, False)]):
        made = world.agent.propose("rules", changes=[add(f"- Wait {place} days.")])
        SecondReview.objects.create(
            proposal_id=made["id"],
            was_approved=was_approved,
            agrees=agrees,
            decided_at=timezone.now(),
        )
    last_week = table(world.viewer, world.url("drift-oversight"), csv="kappa")[-1]
    assert float(last_week[1]) == pytest.approx(0.4)


def test_the_sample_to_score_is_the_policys_share(world):
    many_runs(world.agent, [{}] * 1_000)
    world.set_policy(label_share=0.1)
    assert 50 < runs_to_score.sampled(world.reviewer.actor).count() < 160


def test_two_people_score_the_same_runs_and_their_agreement_is_charted(world):
    world.set_policy(label_share=1)
    many_runs(world.agent, [{"judge": 0.1}, {"judge": 0.9}])
    for person in (world.reviewer, world.colleague):
        for score in ("good", "bad"):
            run = person.browser.get(world.url("drift-scoring")).context["run"]
            person.browser.post(world.url("drift-score", run.id), {"score": score})
    assert world.admin.browser.get(world.url("drift-scoring")).context["run"] is None
    address = world.url("drift-score", run.id)
    assert world.viewer.browser.post(address, {"score": "good"}).status_code == 403
    assert world.admin.browser.post(address, {"score": "fair"}).status_code == 400
    assert Outcome.objects.filter(source="human").count() == 4
    catch_up(world)
    assert table(world.viewer, world.url("drift-oversight"), csv="kappa")[-1][1:] == ["1.0", "1.0"]


def test_more_agents_and_documents_take_no_more_queries(world, rules):
    def count():
        catch_up(world)
        with CaptureQueriesContext(connection) as queries:
            overview.statuses(world.operator)
            gauges.readings(world.operator)
        return len(queries)

    grow(world, "- Sign every reply.")
    count()
    few = count()
    world.document("offers", by=world.other_agent)
    world.approve(world.other_agent.propose("offers", changes=[add("- Be brief.")]))
    assert count() == few


def test_the_queues_age_grows_by_the_day(world):
    world.agent.propose("rules", kind="rulebook", text="- Be brief.\n")
    Revision.objects.update(created_at=reviewer_metrics.span(3)[0])
    rows = table(world.viewer, world.url("drift-oversight"), csv="queue-age", days=7)
    *earlier, today = (float(age) for _, age in rows[1:])
    assert earlier == pytest.approx([0, 0, 0, 0, 1, 2])
    assert 2 <= today < 3


def test_a_wait_is_given_in_a_unit_that_fits_it():
    waits = [written(hours, "hours") for hours in (0.001, 0.2, 5, 60)]
    assert waits == ["< 1 min", "12 min", "5.0 h", "2.5 days"]


def test_an_agents_dashboard_names_its_harmful_entries(world, rules):
    bad = entry_with(rules, "Refund")
    many_runs(world.agent, [0, 1] * 30, used=lambda place: [] if place % 2 else [bad])
    catch_up(world)
    part, browser = world.url("agent-harmful-rules", world.agent.holder.id), world.viewer.browser
    assert f'hx-get="{part}"' in browser.get(world.url("agent", world.agent.holder.id)).text
    text = browser.get(part).text
    assert text.count("may be harmful") == 1
    assert ("Refund up to" in text, "Greet" in text) == (True, False)
    removal = world.url("entry-remove", rules["id"], bad) + "?harmful"
    assert removal not in text
    for address in (part, world.url("document-credit", rules["id"])):
        shown = world.reviewer.browser.get(address).text
        assert (shown.count("Propose removing it"), removal in shown) == (1, True)
