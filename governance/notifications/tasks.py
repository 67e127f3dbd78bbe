from datetime import timedelta

from django.utils import timezone

from governance.notifications import digests, retries, send_mail, send_webhooks
from governance.notifications.models import LOG_DAYS, Channel, Delivery, State
from governance.notifications.topics import MAIL, POST
from memory.jobs.models import Job
from memory.jobs.queue import enqueue, enqueue_once
from memory.jobs.registry import Service, job, routine


@job(POST, calls=Service.WEBHOOK)
def post(channel_id: str) -> None:
    send_webhooks.post_due(channel_id)


@job(MAIL, calls=Service.MAIL)
def mail(workspace_id: str) -> None:
    send_mail.mail_due(workspace_id)


@routine("notifications.retry", seconds=5)
def retry() -> None:
    due = retries.due().order_by()
    for workspace in due.filter(channel=None).values_list("workspace", flat=True).distinct():
        enqueue_once(MAIL, workspace, workspace=workspace)
    for channel in send_webhooks.free_channels().filter(id__in=due.values("channel")):
        if not Job.objects.filter(name=POST, arguments=[channel.id]).exists():
            enqueue(POST, channel.id, workspace=channel.workspace_id)


@routine("notifications.digest", seconds=60)
def digest() -> None:
    digests.store_due()


@routine("notifications.tidy", seconds=600)
def tidy() -> None:
    now = timezone.now()
    pending = Delivery.objects.filter(state=State.PENDING)
    pending.filter(expires_at__lte=now).update(
        state=State.FAILED, outcome="It could not be sent in time."
    )
    old = Delivery.objects.filter(created_at__lt=now - timedelta(days=LOG_DAYS))
    old.exclude(state=State.PENDING).delete()
    Channel.objects.filter(old_secret_until__lte=now).update(
        encrypted_old_secret="", old_secret_until=None
    )
