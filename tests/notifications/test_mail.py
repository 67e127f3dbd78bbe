from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

import pytest
from django.db import connection
from django.utils import timezone

from governance.notifications import digests, tasks
from governance.notifications.models import Preferences
from governance.notifications.topics import CHANNEL_FAILING, Line
from memory.documents.actions import limit_reviewer
from memory.jobs.runner import drain
from memory.workspaces.actions import members
from tests.notifications.support import announce, log, wait, with_addresses
from tests.support.world import ok, refusal


@pytest.fixture
def team(world, mailbox):
    with_addresses(world.admin, world.reviewer, world.colleague, world.viewer)
    world.person("addressless", "reviewer")


@pytest.fixture
def news(monkeypatch):
    """The digest has a line for reviewers, and nothing for anyone else."""

    def lines(actor):
        actor.require_reviewer("hear of this")
        yield Line("3 examples wait.", "/w/acme/?a=1&b=2")

    monkeypatch.setattr(digests, "LINE_SOURCES", [lines])


@pytest.fixture
def set_hour(monkeypatch):
    midnight = timezone.now().replace(hour=0, minute=0)

    def set_to(hour):
        class Stopped(datetime):
            @staticmethod
            def now(tz):
                return midnight + timedelta(hours=hour)

        monkeypatch.setattr(timezone, "datetime", Stopped)

    return set_to


def test_urgent_news_reaches_the_audience_but_not_the_actor(world, team, topic, mailbox, settings):
    announce(topic, world.reviewer.actor)
    assert not mailbox.mail
    announce(topic, world.reviewer.actor, urgent=True, risk="high")
    assert mailbox.readers == ["admin", "colleague"]
    mail = mailbox.mail[0]
    assert mail["Subject"] == "[acme] An example waits"
    assert "Risk: high" in mail.get_content()
    assert f"{settings.BASE_URL}/w/acme/proposals/prp_1" in mail.get_content().split()


def test_named_members_alone_are_told(world, elsewhere, team, topic, mailbox):
    with_addresses(elsewhere.admin)
    people = [world.viewer.actor.id, elsewhere.admin.actor.id]
    announce(topic, world.agent.actor, urgent=True, people=people)
    announce(topic, world.agent.actor, urgent=True, people=[])
    assert mailbox.readers == ["viewer"]
    assert topic.title in world.viewer.browser.get(world.url("notifications")).text


def test_a_limited_reviewer_hears_only_of_their_documents(world, rules, topic, mailbox):
    with_addresses(world.reviewer)
    limit_reviewer(world.operator, "reviewer-acme", [])
    announce(topic, world.agent.actor, urgent=True, document=rules["id"])
    assert not mailbox.mail
    limit_reviewer(world.operator, "reviewer-acme", [rules["id"]])
    announce(topic, world.agent.actor, urgent=True)
    announce(topic, world.agent.actor, urgent=True, document=rules["id"])
    assert mailbox.readers == ["reviewer"]


def test_a_flood_is_capped_and_silences_no_other_topic(world, topic, mailbox):
    with_addresses(world.admin)
    for _ in range(30):
        announce(topic, world.agent.actor, urgent=True, run=False)
    drain()
    assert ["held back" in mail.get_content() for mail in mailbox.mail] == [False] * 9 + [True]
    assert len(log(world, "?state=skipped")) == 20
    announce(CHANNEL_FAILING, world.operator, urgent=True)
    wait(hours=25)
    announce(topic, world.agent.actor, urgent=True)
    assert len(mailbox.mail) == 12


def test_whoever_is_removed_or_demoted_before_a_retry_gets_nothing(world, team, topic, mailbox):
    mailbox.answer = "451 Try later"
    announce(topic, world.agent.actor, urgent=True)
    assert [each["outcome"] for each in log(world)] == ["The mail server answered 451."] * 3
    members.remove_member(world.operator, "reviewer-acme")
    members.set_roles(world.operator, "colleague-acme", ["viewer"])
    mailbox.answer = "250 OK"
    wait(minutes=1)
    assert mailbox.readers == ["admin"]


def test_mail_waits_out_a_server_that_is_down(world, team, topic, mailbox):
    mailbox.greeting = "421 Closing"
    announce(topic, world.agent.actor, urgent=True)
    assert sum(each["attempts"] for each in log(world)) == 1
    mailbox.greeting = "250 OK"
    wait(minutes=2)
    assert mailbox.readers == ["admin", "colleague", "reviewer"]


def test_a_refused_mail_fails_for_good_until_an_admin_sends_it_again(world, topic, mailbox):
    with_addresses(world.admin)
    mailbox.answer = "550 No such mailbox"
    announce(topic, world.agent.actor, urgent=True)
    mailbox.answer = "250 OK"
    wait(hours=1)
    path = f"/deliveries/{log(world, '?state=failed')[0]['id']}/redeliver"
    ok(world.admin.post(path))
    drain()
    assert mailbox.readers == ["admin"]
    refusal(world.admin.post(path), 409)


def test_with_no_mail_server_nothing_is_stored(world, topic, news, set_hour):
    with_addresses(world.admin)
    set_hour(9)
    announce(topic, world.agent.actor, urgent=True)
    tasks.digest()
    assert log(world) == []


def test_the_digest_comes_once_a_day_and_never_empty(world, team, mailbox, news, set_hour):
    for hour, total in [(7, 0), (8, 3), (9, 3), (24 + 7, 3), (24 + 11, 6)]:
        set_hour(hour)
        tasks.digest()
        drain()
        assert len(mailbox.mail) == total
    assert "viewer" not in mailbox.readers
    assert "- 3 examples wait." in mailbox.mail[0].get_content()
    assert "/w/acme/?a=1&b=2" in mailbox.mail[0].get_content()


@pytest.mark.django_db(transaction=True)
def test_many_workers_send_one_digest(world, team, mailbox, news, set_hour):
    def work(_):
        try:
            tasks.digest()
            tasks.mail(world.workspace.id)
        finally:
            connection.close()

    set_hour(9)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(4)))
    assert mailbox.readers == ["admin", "colleague", "reviewer"]


def test_a_broken_part_does_not_silence_the_digest(world, news):
    digests.LINE_SOURCES.insert(0, lambda actor: 1 / 0)
    broken, sound = digests.lines_for(world.reviewer.holder)
    assert ("could not" in broken.text, sound.text) == (True, "3 examples wait.")


def test_each_person_chooses_what_they_get(world, team, topic, mailbox, news, set_hour):
    save = world.url("notifications-save")
    world.reviewer.browser.post(save, {"hour": "8"})
    world.colleague.browser.post(save, {"topics": topic.name, "digest": "on", "hour": "17"})
    assert world.admin.browser.post(save, {"hour": "24"}).status_code == 400
    assert Preferences.objects.count() == 2
    set_hour(9)
    tasks.digest()
    announce(topic, world.agent.actor, urgent=True)
    assert mailbox.readers == ["admin", "admin", "colleague"]
