from django.db import connection

from governance.compliance.models import SubjectRequest
from governance.compliance.rights import search
from governance.drift import distances
from governance.drift.credit import credit_of_entries
from governance.drift.dashboards import reviewers
from governance.drift.dashboards.agent import AgentCharts, stale_entries
from governance.drift.models import Alarm, Day
from governance.proposals.models import OPEN
from memory.documents.snapshots import snapshot
from memory.workspaces.actions.workspaces import delete_workspace
from memory.workspaces.actors import Actor, Via
from memory.workspaces.models import Workspace
from memory.workspaces.selectors import subjects_named
from mnemogate.sample import history, history_texts
from mnemogate.sample.fill import OWNER, fill_sample


def test_the_samples_history_fills_every_chart_and_leaves_the_queue_alone(db):
    fill_sample()
    sample = Workspace.objects.get()
    operator, agent = Actor.operator(sample), sample.agents.get(name=history.AGENT)
    charts = [*AgentCharts(operator, agent, 30), *reviewers.charts(operator, 30)]
    assert [chart.key for chart in charts if not chart.shown] == []
    assert {each.proposer for each in sample.proposals.filter(status__in=OPEN)} == {
        sample.agents.get(name="support").id
    }
    states = {alarm.kind: alarm.state for alarm in sample.alarms.all()}
    assert states == {"worse": "cleared", "drift": "open", "judge": "open"}

    rulebook = agent.documents.get(name=history_texts.RULEBOOK)
    verdicts = {each.id: each.verdict for each in credit_of_entries(operator, rulebook)}
    [harmful] = [each.body for each in snapshot(rulebook).entries if verdicts[each.id] == "harmful"]
    assert history_texts.WHEN_USED[harmful] < 0

    assert {each.document.name for each in stale_entries(operator, agent)} == {rulebook.name}
    version, _ = distances.largest_step(distances.history(rulebook), rulebook.baseline)
    assert history_texts.EDITS[2].text in [e.body for e in snapshot(rulebook, version).entries]

    owner = Actor.person(sample.members.get(user__username=OWNER), Via.BROWSER)
    assert (owner.is_admin, owner.is_compliance) == (True, True)
    assert [each.status for each in sample.incidents.all()] == ["open"]
    [ada] = subjects_named(owner, "Ada Example")
    assert [(e.subject, e.status) for e in SubjectRequest.objects.all()] == [(ada, "open")]
    search.refresh(request := SubjectRequest.objects.get())
    [mention] = request.items.filter(why="mention", included=True)
    assert mention.owner not in ("", ada.id)

    delete_workspace(operator)
    connection.check_constraints()
    assert Alarm.objects.count() == Day.objects.count() == 0
