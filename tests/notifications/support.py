"""Real servers on loopback, and a way to let time pass."""

import asyncio
import email
import email.policy
import threading
from datetime import timedelta

from aiosmtpd.smtp import SMTP
from django.db import transaction
from django.db.models import F

from governance.notifications import tasks
from governance.notifications.models import Channel, Delivery
from memory.jobs.runner import drain
from memory.workspaces.models import User
from tests.support.loopback import StandIn
from tests.support.world import ok


class Receiver(StandIn):
    def __init__(self):
        super().__init__(self._answer)
        self.status, self.reply_headers = 200, {}
        self.may_answer = threading.Event()
        self.may_answer.set()

    def _answer(self, call):
        self.may_answer.wait(30)
        call.reply(self.status, **self.reply_headers)

    def __exit__(self, *_):
        self.may_answer.set()
        super().__exit__()


class Mailbox:
    """``greeting`` and ``answer`` are the server's replies to MAIL and RCPT."""

    def __init__(self):
        self.mail, self.greeting, self.answer = [], "250 OK", "250 OK"
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        opening = self._loop.create_server(lambda: SMTP(self, hostname="test"), "127.0.0.1", 0)
        self._server = asyncio.run_coroutine_threadsafe(opening, self._loop).result()
        self.port = self._server.sockets[0].getsockname()[1]

    async def handle_MAIL(self, server, session, envelope, address, options):
        envelope.mail_from = address
        return self.greeting

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return self.answer

    async def handle_DATA(self, server, session, envelope):
        self.mail.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    @property
    def readers(self):
        return sorted(each["To"].partition("-")[0] for each in self.mail)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        asyncio.run_coroutine_threadsafe(self._close(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _close(self):
        self._server.close()
        if sessions := asyncio.all_tasks() - {asyncio.current_task()}:
            await asyncio.wait(sessions, timeout=1)


def with_addresses(*people):
    for person in people:
        user = person.holder.user
        User.objects.filter(id=user.id).update(email=f"{user.username}@example.com")


def add_channel(world, receiver, format="webhook", **more):
    body = {"name": "Team", "format": format, "url": f"{receiver.url}/hook"} | more
    return ok(world.admin.post("/channels", body))


def announce(topic, actor, target="prp_1", *, run=True, **options):
    with transaction.atomic():
        topic.announce(actor, target, **{"link": f"/w/acme/proposals/{target}"} | options)
    if run:
        drain()


def wait(**span):
    """Move every stored time back, then do what the routines and workers would."""
    for model in (Channel, Delivery):
        times = [f.name for f in model._meta.fields if f.name.endswith(("_at", "_until"))]
        model.objects.update(**{name: F(name) - timedelta(**span) for name in times})
    tasks.tidy()
    tasks.retry()
    drain()


def log(world, query=""):
    return world.admin.read(f"/deliveries{query}")["results"]
