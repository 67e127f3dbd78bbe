from ipaddress import ip_network

import pytest

from governance.notifications.topics import TOPICS, Topic
from tests.notifications.support import Mailbox, Receiver


@pytest.fixture
def topic():
    yield Topic("example.waiting", "An example waits")
    del TOPICS["example.waiting"]


@pytest.fixture
def receiver(settings):
    settings.PRIVATE_ENDPOINTS = [ip_network("127.0.0.1")]
    with Receiver() as server:
        yield server


@pytest.fixture
def mailbox(settings):
    with Mailbox() as server:
        settings.SENDS_MAIL = True
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
        yield server
