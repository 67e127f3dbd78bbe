from django.urls import path

from governance.notifications import api as views
from governance.notifications import pages as screens

_CHANNEL = "channels/<str:channel_id>"

api = [
    path("topics", views.TopicsView.as_view()),
    path("channels", views.ChannelsView.as_view()),
    path(_CHANNEL, views.ChannelView.as_view()),
    path(f"{_CHANNEL}/pause", views.PauseView.as_view()),
    path(f"{_CHANNEL}/resume", views.ResumeView.as_view()),
    path(f"{_CHANNEL}/rotate", views.RotateView.as_view()),
    path(f"{_CHANNEL}/test", views.SendTestView.as_view()),
    path("deliveries", views.DeliveriesView.as_view()),
    path("deliveries/<str:delivery_id>/redeliver", views.RedeliverView.as_view()),
]

pages = [
    path("notifications", screens.preferences, name="notifications"),
    path("notifications/save", screens.save_preferences, name="notifications-save"),
    path("channels", screens.channels, name="channels"),
    path("channels/add", screens.add, name="channel-add"),
    path(_CHANNEL, screens.channel, name="channel"),
    path(f"{_CHANNEL}/change", screens.change, name="channel-change"),
    path(f"{_CHANNEL}/pause", screens.pause, {"paused": True}, name="channel-pause"),
    path(f"{_CHANNEL}/resume", screens.pause, {"paused": False}, name="channel-resume"),
    path(f"{_CHANNEL}/rotate", screens.rotate, name="channel-rotate"),
    path(f"{_CHANNEL}/test", screens.send_test, name="channel-test"),
    path(f"{_CHANNEL}/delete", screens.delete, name="channel-delete"),
    path("deliveries", screens.log, name="channel-log"),
    path("deliveries/<str:delivery_id>/redeliver", screens.redeliver, name="channel-redeliver"),
]
