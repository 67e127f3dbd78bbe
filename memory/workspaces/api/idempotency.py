"""Idempotency-Key: a POST that is sent again gets its first answer, and does nothing more."""

import json
from collections.abc import Callable
from datetime import timedelta

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone
from rest_framework.request import Request

from audit.digests import keyed_digest
from memory.errors import Invalid
from memory.text.detectors import credentials
from memory.workspaces.actors import Actor
from memory.workspaces.models import StoredReply
from memory.workspaces.prepared import Prepared, insert, update

KEPT_FOR = timedelta(hours=24)
KEY_CHARACTERS = 255

Outcome = tuple[int, object]
Perform = Callable[[], Outcome]


class KeyReused(Invalid):
    status = 422
    default_code = "idempotency-key-reused"


def once(actor: Actor, request: Request, body: object, prepare: Callable[[], Perform]) -> Outcome:
    """Perform the request, unless it has been. A refused request leaves its key unused.

    The reply commits with the work. A duplicate that arrives meanwhile waits on the unique index.
    ``prepare`` gives that work. It runs before the transaction, so it may call out, but not write.
    """
    key = request.headers.get("Idempotency-Key")
    if key is None:
        return prepare()()
    key = key.strip().strip('"')
    if not 0 < len(key) <= KEY_CHARACTERS:
        raise Invalid(f"An Idempotency-Key has 1 to {KEY_CHARACTERS} characters.")

    secret = actor.workspace.digest_key
    text = json.dumps(body, sort_keys=True, ensure_ascii=False, default=_as_text)
    request_digest = keyed_digest(secret, request.path, credentials.mask(text))
    key_digest = keyed_digest(secret, actor.id, key)
    reply = next(iter(_replies_to(key_digest)), None)
    if reply is None:
        reply = StoredReply(
            workspace_id=actor.workspace_id, key_digest=key_digest, request_digest=request_digest
        )
        perform = prepare()
        try:
            with transaction.atomic():
                insert([reply])
                reply.status, reply.body = perform()
                update([reply], "status", "body")
        except IntegrityError:
            if not (duplicates := _replies_to(key_digest)):
                raise
            (reply,) = duplicates
    if reply.request_digest != request_digest:
        raise KeyReused("This Idempotency-Key was already used for a different request.")
    assert reply.status is not None
    return reply.status, reply.body


@Prepared
def _replies_to(key_digest: str) -> QuerySet[StoredReply]:
    return StoredReply.objects.filter(key_digest=key_digest)


def forget_old_replies() -> None:
    StoredReply.objects.filter(created_at__lt=timezone.now() - KEPT_FOR).delete()


def _as_text(value: object) -> str:
    """Files are digested as decoded, since base64 would hide a credential from the mask."""
    return value.decode("latin-1") if isinstance(value, bytes) else str(value)
