import time
from datetime import timedelta

import pytest
from django.utils import timezone
from django.utils.http import http_date

from governance.notifications import send_webhooks
from governance.notifications.models import Delivery
from tests.notifications.support import add_channel, announce, log, wait, with_addresses
from tests.support.world import ok, refusal


@pytest.fixture
def channel(world, receiver, topic):
    return add_channel(world, receiver, topics=[topic.name])["id"]


def test_it_is_tried_for_about_a_day_under_one_id_and_can_be_sent_again(
    world, topic, receiver, channel
):
    receiver.status = 521
    announce(topic, world.agent.actor)
    waited = timedelta()
    while pending := Delivery.objects.filter(state="pending").first():
        gap = pending.due_at - timezone.now() + timedelta(seconds=1)
        wait(seconds=gap.total_seconds())
        waited += gap
    assert timedelta(hours=27) < waited < timedelta(hours=31)
    [delivery] = log(world, "?state=failed")
    assert (delivery["attempts"], delivery["outcome"]) == (8, "It answered 521.")

    receiver.status = 204
    ok(world.admin.post(f"/deliveries/{delivery['id']}/redeliver"))
    wait(seconds=0)
    assert log(world)[0]["state"] == "delivered"
    assert len(receiver.calls) == 9
    assert {call.headers["webhook-id"] for call in receiver.calls} == {delivery["id"]}


@pytest.mark.parametrize("status", [302, 400, 404])
def test_a_permanent_failure_is_not_retried(world, topic, receiver, channel, status):
    receiver.status = status
    announce(topic, world.agent.actor)
    wait(hours=1)
    assert (len(receiver.calls), log(world)[0]["state"]) == (1, "failed")


@pytest.mark.parametrize(
    ("header", "minutes"),
    [
        (lambda: "600", 10),
        (lambda: http_date(time.time() + 600), 10),
        (lambda: "9" * 400, 360),
        (lambda: "soon", 0),
    ],
)
def test_retry_after_holds_back_the_whole_channel(world, topic, receiver, channel, header, minutes):
    receiver.status, receiver.reply_headers = 429, {"Retry-After": header()}
    announce(topic, world.agent.actor, "prp_1")
    receiver.status = 200
    announce(topic, world.agent.actor, "prp_2")
    wait(minutes=max(minutes - 1, 0))
    assert len(receiver.calls) == 1
    wait(minutes=2)
    assert [call.body["data"]["target"] for call in receiver.calls[1:]] == ["prp_1", "prp_2"]


def test_410_pauses_the_channel_and_tells_the_admins(world, topic, receiver, channel, mailbox):
    with_addresses(world.admin, world.reviewer)
    receiver.status = 410
    for _ in range(2):
        announce(topic, world.agent.actor, run=False)
    wait(hours=1)
    assert len(receiver.calls) == 1
    assert world.admin.read(f"/channels/{channel}")["paused_at"]
    assert mailbox.readers == ["admin"]
    refusal(world.admin.post(f"/deliveries/{log(world)[0]['id']}/redeliver"), 409)
    wait(hours=36)
    assert log(world, "?state=pending") == []


def test_a_channel_that_keeps_failing_is_flagged_once(world, topic, receiver, channel, mailbox):
    with_addresses(world.admin)
    receiver.status = 404
    for _ in range(7):
        announce(topic, world.agent.actor)
    [mail] = mailbox.mail
    assert channel in mail.get_content()
    for name in ("channels", "notifications"):
        assert "keeps failing" in world.admin.browser.get(world.url(name)).text.lower()
    receiver.status = 200
    announce(topic, world.agent.actor)
    assert not world.admin.read(f"/channels/{channel}")["is_failing"]


def test_a_backlog_costs_a_dead_endpoint_one_time_out(world, topic, receiver, channel, monkeypatch):
    monkeypatch.setattr(send_webhooks, "CALL_SECONDS", 0.2)
    receiver.may_answer.clear()
    for _ in range(20):
        announce(topic, world.agent.actor, run=False)
    wait(seconds=0)
    assert sum(each["attempts"] for each in log(world)) == 1
    monkeypatch.undo()
    receiver.may_answer.set()
    wait(minutes=1)
    assert len(log(world, "?state=delivered")) == 20


def test_the_log_is_pruned_after_thirty_days(world, topic, channel):
    announce(topic, world.agent.actor)
    wait(days=29)
    assert len(log(world)) == 1
    wait(days=2)
    assert log(world) == []
