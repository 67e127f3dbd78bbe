from django.utils import timezone

from memory.accounts import mail
from memory.accounts.actions import recovery
from memory.accounts.models import CacheEntry, Invitation
from memory.jobs.registry import Service, ServiceDown, job, routine


@job(recovery.MAIL_RESET, give_up=lambda user_id: None, calls=Service.MAIL)
def mail_reset(user_id: str) -> None:
    try:
        recovery.mail_reset(user_id)
    except mail.ServerDown as failure:
        raise ServiceDown(failure.detail) from None


@routine("accounts.tidy", seconds=600)
def tidy() -> None:
    Invitation.objects.filter(expires_at__lt=timezone.now()).delete()
    CacheEntry.objects.filter(expires__lt=timezone.now()).delete()
