"""What a forge is told, and what happens when it does not listen."""

from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from audit.models import Event
from governance.forges import calls, reporting
from governance.forges.models import CommitStatus, Forge
from governance.notifications import actions as notifications
from governance.notifications.models import Delivery
from governance.proposals.models import Status
from memory.jobs.models import Job
from tests.forges.support import (
    COMMIT,
    LATER,
    GitLab,
    connect,
    github,
    later,
    put,
    refuse,
    report,
    reviewed,
    states,
)
from tests.support.world import add

pytestmark = pytest.mark.one_database


@pytest.fixture
def proposal(world, rules):
    return world.agent.propose("rules", changes=[add("- Wrap marzipan in paper.")])


@pytest.fixture
def hub(world, serve):
    return connect(world, serve(github))


def test_each_status_of_a_proposal_has_its_state_and_only_approval_is_green(world, proposal, hub):
    pull_request, shown = reviewed(world, proposal), {}
    for status in Status.values:
        put(proposal, status)
        report(pull_request)
        shown.setdefault(states(hub)[-1], set()).add(status)
    failed = "rejected blocked conflicted changes_requested withdrawn expired"
    assert shown == {
        "success": {"awaiting_merge", "applied"},
        "failure": set(failed.split()),
        "pending": {"checking", "pending", "approved", "on_trial"},
    }
    assert Forge.objects.get().error == ""


def test_a_status_counts_and_links_to_what_needs_attention(world, proposal, hub, settings):
    other = world.agent.propose("rules", changes=[add("- Thank them.")])
    put(proposal, "awaiting_merge")
    reviewed(world, proposal, other)
    assert hub.calls[-1].path.endswith(f"/statuses/{COMMIT}")
    assert hub.calls[-1].body == {
        "state": "pending",
        "context": "mnemogate",
        "description": "1 of 2 proposals not yet approved",
        "target_url": settings.BASE_URL + world.url("proposal", other["id"]),
    }


def test_it_is_green_only_if_nothing_is_refused_or_missing(world, proposal, hub):
    put(proposal, "awaiting_merge")
    reviewed(world, proposal, refused=1)
    reviewed(world, proposal, {"id": "prp_gone"})
    reviewed(world)
    assert states(hub) == ["failure", "pending", "success"]
    assert hub.calls[-1].body["description"] == "No steering file changed"


def test_nothing_is_sent_with_no_forge_for_the_default_branch_or_twice(world, serve):
    pull_request, stand_in = reviewed(world), serve(github)
    reviewed(world, key="", commit=LATER)
    assert not Job.objects.exists()
    connect(world, stand_in)
    reviewed(world, key="", commit=LATER)
    report(pull_request)
    assert [call.path[-40:] for call in stand_in.calls] == [COMMIT]


def test_a_later_commit_takes_the_green_from_the_one_before(world, proposal, hub):
    put(proposal, "awaiting_merge")
    reviewed(world, proposal)
    put(proposal, "pending")
    reviewed(world, proposal, commit=LATER)
    sent = [(call.path[-40:], call.body["state"]) for call in hub.calls]
    assert sent == [(COMMIT, "success"), (LATER, "pending"), (COMMIT, "pending")]
    assert CommitStatus.objects.get().commit == LATER


def test_a_second_pull_request_at_the_same_commit_cannot_turn_it_green(world, proposal, hub):
    reviewed(world, proposal)
    reviewed(world, key="against-itself")
    assert set(states(hub)) == {"pending"}


def test_a_job_that_overtakes_another_waits_and_has_the_last_word(
    world, proposal, hub, monkeypatch
):
    pull_request, send = reviewed(world, proposal), calls.set_status
    depth = len(connection.atomic_blocks)

    def overtaken(*arguments):
        assert len(connection.atomic_blocks) == depth
        monkeypatch.setattr(calls, "set_status", send)
        put(proposal, "pending")
        report(pull_request)
        send(*arguments)

    monkeypatch.setattr(calls, "set_status", overtaken)
    put(proposal, "awaiting_merge")
    report(pull_request)
    later()
    assert states(hub) == ["pending", "success", "pending"]


def test_gitlab_gets_its_own_words_and_its_refusal_of_a_repeat_is_no_error(world, proposal, serve):
    lab = connect(world, serve(GitLab()), "gitlab")
    reviewed(world, proposal)
    pull_request = reviewed(world, proposal)
    assert (states(lab), Forge.objects.get().error) == (["pending", "pending"], "")
    put(proposal, "awaiting_merge")
    report(pull_request)
    put(proposal, "blocked")
    reviewed(world, proposal, commit=LATER)
    assert lab.answer.states == {COMMIT: "canceled", LATER: "failed"}
    assert not Job.objects.exists()


@pytest.mark.parametrize(
    ("status", "message"), [(502, ""), (409, "Another update"), (403, "API rate limit exceeded")]
)
def test_a_call_that_may_have_arrived_is_put_right(world, proposal, hub, status, message):
    pull_request = reviewed(world, proposal)
    hub.answer = lambda call: refuse(call, status, message)
    put(proposal, "awaiting_merge")
    report(pull_request)
    assert Forge.objects.get().error
    put(proposal, "pending")
    hub.answer = github
    later()
    assert states(hub) == ["pending", "success", "pending"]
    assert (Forge.objects.get().error, Job.objects.count()) == ("", 0)


def test_an_outage_is_waited_out_for_a_day(world, hub):
    hub.answer = lambda call: 503
    reviewed(world)
    for _ in range(8):
        later()
    assert (len(hub.calls), Job.objects.count()) == (9, 1)
    CommitStatus.objects.update(failing_since=timezone.now() - reporting.RETRY_FOR - timedelta(1))
    later()
    assert not Job.objects.exists()


def test_a_refused_token_is_told_once_and_a_new_one_catches_up(world, serve):
    notifications.add_channel(world.admin.actor, "ops", "webhook", serve(lambda call: 200).url)
    stand_in = connect(world, serve(github), token="expired")
    reviewed(world)
    reviewed(world)
    assert (len(stand_in.calls), Job.objects.count()) == (2, 0)
    assert Event.objects.filter(name="forge.refused").count() == 1
    assert Delivery.objects.get().topic == "forge.refused"
    url = world.url("agent-forge", world.agent.holder.id)
    assert "It refused the token" in world.admin.browser.get(url).text
    assert "1 pull request may show an old status" in world.admin.browser.get(url).text
    connect(world, stand_in)
    assert len(stand_in.calls) == 3
    assert "A status was last set" in world.admin.browser.get(url).text
    assert "may show an old status" not in world.admin.browser.get(url).text


def test_a_private_address_or_a_commit_that_is_a_path_is_not_called(world, hub, settings):
    reviewed(world, commit="../hooks")
    settings.PRIVATE_ENDPOINTS = []
    reviewed(world, key="two")
    assert hub.calls == []
    assert "MNEMOGATE_PRIVATE_ENDPOINTS" in Forge.objects.get().error
