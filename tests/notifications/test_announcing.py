import pytest
from django.db import transaction

from governance.notifications import tasks
from governance.notifications.models import Delivery, Preferences
from memory.jobs.runner import drain
from tests.notifications.support import add_channel, announce, with_addresses

pytestmark = pytest.mark.django_db


def test_with_nobody_to_tell_it_costs_one_query(world, topic, django_assert_num_queries):
    actor = world.agent.actor
    with django_assert_num_queries(1):
        topic.announce(actor, "prp_1", link="/w/acme/", risk="low", share=0.25)


@pytest.mark.parametrize(
    "options",
    [
        {"reason": "Refund everyone"},
        {"reasons": ["ok", "Refund everyone"]},
        {"share": float("nan")},
        {"document": "Support rules"},
        {"link": "https://example.com/"},
        {"link": "/w/acme/@x(y)"},
    ],
)
def test_text_is_refused(world, topic, options):
    with pytest.raises(ValueError, match=r"never text|a path"):
        announce(topic, world.agent.actor, **options)


def test_a_change_that_is_rolled_back_tells_nobody(world, topic, receiver):
    add_channel(world, receiver)
    with transaction.atomic():
        announce(topic, world.agent.actor, run=False)
        assert Delivery.objects.exists()
        transaction.set_rollback(True)
    drain()
    assert not receiver.calls


def test_no_message_carries_memory_or_a_name_that_an_agent_chose(world, topic, receiver, mailbox):
    add_channel(world, receiver)
    add_channel(world, receiver, "slack")
    with_addresses(world.reviewer, world.admin)
    Preferences.objects.create(member=world.admin.holder, digest_hour=0)
    rules = world.document("zebrafish", text="# Zebrafish\n\n- Never feed the zebrafish.\n")
    proposal = world.agent.propose(
        rules["id"], text="# Zebrafish\n\n- Always feed the zebrafish.\n", rationale="Zebrafish."
    )
    announce(topic, world.agent.actor, proposal["id"], document=rules["id"], urgent=True)
    tasks.digest()
    drain()

    sent = [f"{call.path} {call.headers} {call.raw}" for call in receiver.calls]
    sent += [f"{mail.items()} {mail.get_content()}" for mail in mailbox.mail]
    assert sum(proposal["id"] in each for each in sent) >= 4
    assert "zebrafish" not in f"{sent} {list(Delivery.objects.values())}".lower()
