import re

import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from audit.models import Event
from governance.notifications import actions
from governance.notifications.models import Channel
from memory.workspaces.models import StoredReply, Workspace
from tests.notifications.support import add_channel, announce, log, wait
from tests.support.world import ok, refusal


def verified(secret, call):
    return Webhook(secret).verify(call.raw, dict(call.headers))


def test_a_webhook_is_signed_as_the_standard_says(world, topic, receiver, settings):
    channel = add_channel(world, receiver)
    announce(topic, world.agent.actor, document="doc_1", risk="high")

    [call], [delivery] = receiver.calls, log(world)
    message = verified(channel["secret"], call)
    assert message["type"] == topic.name
    assert message["data"] == {
        "workspace": world.workspace.id,
        "target": "prp_1",
        "document": "doc_1",
        "title": topic.title,
        "url": f"{settings.BASE_URL}/w/acme/proposals/prp_1",
        "details": {"risk": "high"},
    }
    assert (delivery["id"], delivery["state"]) == (call.headers["webhook-id"], "delivered")


def test_a_chat_message_is_escaped_as_slack_asks(world, topic, receiver, settings):
    assert add_channel(world, receiver, "slack")["secret"] is None
    Workspace.objects.update(name="R&D <!channel>")
    announce(topic, world.agent.actor, link="/w/acme/?a=1&b=2", risk="high")
    assert receiver.calls[0].body["text"] == (
        f"<{settings.BASE_URL}/w/acme/?a=1&amp;b=2|An example waits>\n"
        "R&amp;D &lt;!channel&gt; · Risk: high"
    )


def test_an_address_may_hold_a_key_and_is_never_shown_or_stored_plain(world, topic, receiver):
    path = "/hooks.slack.com/services/T00000000/B00000000/" + "aB3dE6gH9jK2mN5pQ8sT1vW4"
    body = {"name": "Team", "format": "webhook", "url": receiver.url + path}
    first, again = (
        ok(world.admin.post("/channels", body, headers={"Idempotency-Key": "k"})) for _ in range(2)
    )
    announce(topic, world.agent.actor)
    assert receiver.calls[0].path == path
    assert again == first | {"secret": None}

    seen = [list(model.objects.values()) for model in (Channel, StoredReply, Event)]
    seen += [world.admin.read("/channels"), world.admin.read(f"/channels/{first['id']}")]
    seen += [world.admin.browser.get(world.url("channel", first["id"])).text]
    assert path[-24:] not in str(seen)
    assert first["secret"][6:] not in str(seen)


def test_both_secrets_sign_for_a_day_after_a_rotation(world, topic, receiver):
    channel = add_channel(world, receiver)
    new = ok(world.admin.post(f"/channels/{channel['id']}/rotate"))["secret"]
    announce(topic, world.agent.actor)
    assert verified(channel["secret"], receiver.calls[0]) == verified(new, receiver.calls[0])

    wait(hours=25)
    announce(topic, world.agent.actor)
    newest = ok(world.admin.post(f"/channels/{channel['id']}/rotate", {"overlap": False}))["secret"]
    announce(topic, world.agent.actor)
    for call, old, current in zip(
        receiver.calls[1:], [channel["secret"], new], [new, newest], strict=True
    ):
        assert verified(current, call)
        with pytest.raises(WebhookVerificationError):
            verified(old, call)


def test_a_channel_hears_only_its_topics_and_workspace_while_it_is_on(
    world, elsewhere, topic, receiver
):
    path = "/channels/" + add_channel(world, receiver, topics=["channel.failing"])["id"]
    announce(topic, world.agent.actor, "prp_other_topic")
    ok(world.admin.api.patch(f"/api/v1{path}", {"topics": [topic.name]}, "application/json"))
    announce(topic, elsewhere.agent.actor, "prp_elsewhere")
    ok(world.admin.post(f"{path}/pause"))
    announce(topic, world.agent.actor, "prp_paused")
    ok(world.admin.post(f"{path}/resume"))
    announce(topic, world.agent.actor, "prp_heard")
    announce(topic, world.agent.actor, "prp_deleted", run=False)
    assert world.admin.api.delete(f"/api/v1{path}").status_code == 204
    wait(minutes=1)
    assert [call.body["data"]["target"] for call in receiver.calls] == ["prp_heard"]


def test_a_test_message_reports_at_once_and_is_not_retried(world, receiver, settings):
    path = f"/channels/{add_channel(world, receiver)['id']}/test"
    assert ok(world.admin.post(path))["state"] == "delivered"
    receiver.status = 503
    assert ok(world.admin.post(path))["outcome"] == "It answered 503."
    wait(hours=1)
    settings.PRIVATE_ENDPOINTS = []
    assert "private" in ok(world.admin.post(path))["outcome"]
    assert len(receiver.calls) == 2


def test_only_the_workspaces_admins_manage_channels(world, elsewhere, topic, receiver):
    channel = add_channel(world, receiver)["id"]
    announce(topic, world.agent.actor)
    posts = [f"/channels/{channel}/{verb}" for verb in ("pause", "resume", "rotate", "test")]
    posts += [f"/deliveries/{log(world)[0]['id']}/redeliver"]
    for caller, status in ((world.reviewer, 403), (world.agent, 403), (elsewhere.admin, 404)):
        for path in posts:
            refusal(caller.post(path), status)
        for method in (caller.api.get, caller.api.patch, caller.api.delete):
            refusal(
                method(f"/api/v1/channels/{channel}", {}, content_type="application/json"), status
            )
    for path in ("/channels", "/deliveries", "/topics"):
        refusal(world.reviewer.get(path), 403)
    refusal(
        world.reviewer.post("/channels", {"name": "a", "format": "slack", "url": receiver.url}), 403
    )
    for name in ("channels", "channel-log"):
        assert world.reviewer.browser.get(world.url(name)).status_code == 403
    assert log(elsewhere) == []


def test_bad_input_gets_a_clear_refusal(world, receiver, monkeypatch):
    good = {"name": "Team", "format": "slack", "url": receiver.url}
    for fault, words in [
        ({"url": "hooks"}, "https://"),
        ({"url": receiver.url.replace("//", "//me:pw@")}, "passwords"),
        ({"name": "a\nb"}, "one line"),
        ({"format": "fax"}, "format"),
        ({"topics": ["nothing"]}, "channel.failing"),
    ]:
        assert words in refusal(world.admin.post("/channels", good | fault), 400)
    assert "pending" in refusal(world.admin.get("/deliveries?state=lost"), 400)
    monkeypatch.setattr(actions, "MOST_CHANNELS", 1)
    chat = ok(world.admin.post("/channels", good))
    refusal(world.admin.post("/channels", good), 429)
    refusal(world.admin.post(f"/channels/{chat['id']}/rotate"), 409)


def test_the_pages_change_pause_rotate_and_delete(world, topic, receiver):
    def post(page, *arguments, **form):
        return world.admin.browser.post(world.url(page, *arguments), form, follow=True).text

    post("channel-add", name="Team", format="webhook", url=f"{receiver.url}/kept")
    channel = Channel.objects.get().id
    assert "&lt;b&gt;" in post("channel-change", channel, name="<b>", url="", topics=topic.name)
    assert "Resume" in post("channel-pause", channel)
    post("channel-resume", channel)
    [secret] = re.findall(r"whsec_[^<]+", post("channel-rotate", channel))
    announce(topic, world.agent.actor)
    [call] = receiver.calls
    assert (call.path, verified(secret, call)["type"]) == ("/kept", topic.name)
    assert "No channels yet" in post("channel-delete", channel)
    assert log(world) == []
