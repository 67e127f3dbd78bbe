from django.utils import timezone

from memory.accounts.actions import recovery
from memory.accounts.models import CacheEntry, Invitation
from memory.jobs.registry import job, routine


@job(recovery.MAIL_RESET, give_up=lambda user_id: None, is_long=lambda user_id: True)
def mail_reset(user_id: str) -> None:
    recovery.mail_reset(user_id)


@routine("accounts.tidy", seconds=600)
def tidy() -> None:
    Invitation.objects.filter(expires_at__lt=timezone.now()).delete()
    CacheEntry.objects.filter(expires__lt=timezone.now()).delete()
