from django.contrib.sessions.backends.db import SessionStore
from django.utils import timezone

from memory.jobs.registry import routine
from memory.workspaces.api.idempotency import forget_old_replies
from memory.workspaces.models import SignInLink


@routine("workspaces.tidy", seconds=600)
def tidy() -> None:
    forget_old_replies()
    SignInLink.objects.filter(expires_at__lt=timezone.now()).delete()
    SessionStore.clear_expired()
