"""Each person's preferences, and the admins' channels. A secret is shown once, after a POST."""

from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse

from governance.notifications import actions, digests, messages, selectors, send_mail
from governance.notifications.audiences import preferences_of
from governance.notifications.forms import ChangeChannelForm, ChannelForm
from governance.notifications.models import LOG_DAYS, State
from memory.web.forms import beside, cleaned
from memory.web.pagination import Page, whole_number
from memory.workspaces.pages.base import PageRequest, done, page


@page()
def preferences(request: PageRequest) -> HttpResponse:
    assert request.actor.member
    context = {
        "preferences": preferences_of(request.actor.member),
        "topics": selectors.own_topics(request.actor),
        "lines": digests.lines_for(request.actor.member),
        "hours": range(24),
        "sends_mail": settings.SENDS_MAIL,
        "most_in_a_day": send_mail.MOST_IN_A_DAY,
    }
    return render(request, "notifications/preferences.html", context)


@page("POST")
def save_preferences(request: PageRequest) -> HttpResponse:
    offered = {topic.name for topic in selectors.own_topics(request.actor)}
    with beside("hour"):
        actions.set_preferences(
            request.actor,
            muted_topics=offered.difference(request.POST.getlist("topics")),
            wants_digest="digest" in request.POST,
            digest_hour=whole_number(request.POST.get("hour"), "The hour") or 0,
        )
    return done(request, _url(request, "notifications"), "Your preferences are saved.")


@page()
def channels(request: PageRequest) -> HttpResponse:
    context = {
        "channels": selectors.channels(request.actor),
        "form": ChannelForm(),
        "topics": selectors.topics(),
    }
    return render(request, "notifications/channels.html", context)


@page("POST")
def add(request: PageRequest) -> HttpResponse:
    request.actor.require_admin("add channels")
    given = cleaned(ChannelForm(request.POST))
    added, secret = actions.add_channel(
        request.actor, given["name"], given["format"], given["url"], request.POST.getlist("topics")
    )
    if not secret:
        return done(request, added.get_absolute_url(), "The channel is added. Send it a test.")
    return render(request, "notifications/secret.html", {"secret": secret, "added": added})


@page()
def channel(request: PageRequest, channel_id: str) -> HttpResponse:
    found = selectors.channel(request.actor, channel_id)
    context = {
        "channel": found,
        "form": ChangeChannelForm(initial={"name": found.name}),
        "topics": selectors.topics(),
    }
    return render(request, "notifications/channel.html", context)


@page("POST")
def change(request: PageRequest, channel_id: str) -> HttpResponse:
    selectors.channel(request.actor, channel_id)
    given = cleaned(ChangeChannelForm(request.POST))
    changed = actions.change_channel(
        request.actor,
        channel_id,
        name=given["name"],
        url=given["url"] or None,
        topics=request.POST.getlist("topics"),
    )
    return done(request, changed.get_absolute_url(), "The channel is saved.")


@page("POST")
def pause(request: PageRequest, channel_id: str, paused: bool) -> HttpResponse:
    url = actions.set_paused(request.actor, channel_id, paused).get_absolute_url()
    return done(request, url, f"The channel is {'paused' if paused else 'on again'}.")


@page("POST")
def rotate(request: PageRequest, channel_id: str) -> HttpResponse:
    _, secret = actions.rotate_secret(request.actor, channel_id, overlap="overlap" in request.POST)
    return render(request, "notifications/secret.html", {"secret": secret})


@page("POST")
def send_test(request: PageRequest, channel_id: str) -> HttpResponse:
    delivery = actions.send_test(request.actor, channel_id)
    return render(request, "notifications/tested.html", {"delivery": delivery})


@page("POST")
def delete(request: PageRequest, channel_id: str) -> HttpResponse:
    actions.delete_channel(request.actor, channel_id)
    return done(request, _url(request, "channels"), "The channel is deleted.")


@page()
def log(request: PageRequest) -> HttpResponse:
    terms = {name: request.GET.get(name, "") for name in ("channel", "state")}
    found = Page.of(request, selectors.deliveries(request.actor, **terms))
    context = {
        "page": found,
        "terms": terms,
        "titles": {row.topic: messages.title(row.topic) for row in found.rows},
        "channels": selectors.channels(request.actor),
        "states": State.choices,
        "days": LOG_DAYS,
    }
    return render(request, "notifications/log.html", context)


@page("POST")
def redeliver(request: PageRequest, delivery_id: str) -> HttpResponse:
    delivery = actions.redeliver(request.actor, delivery_id)
    query = f"?channel={delivery.channel_id}" if delivery.channel_id else ""
    return done(request, _url(request, "channel-log") + query, "It will be sent again.")


def _url(request: PageRequest, name: str) -> str:
    return reverse(name, args=[request.actor.workspace.slug])
