import re
import time
from urllib.parse import urlsplit

from governance.evaluation import events, judge, runners, selectors
from governance.evaluation.models import Endpoint, Use
from governance.evaluation.scratch_memory import Scratch
from governance.verifiers.answers import Reading
from memory.clean_input import clean_name
from memory.errors import Conflict, Invalid, NotFound
from memory.web import allowed_addresses, signatures
from memory.web.encryption import encrypt
from memory.web.outbound import CallFailed
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked

USUAL_SECONDS = 30
MOST_SECONDS = 120


def set_endpoint(
    actor: Actor,
    use: str,
    url: str,
    *,
    model: str = "",
    key: str = "",
    seconds: int = USUAL_SECONDS,
    renew: bool = False,
) -> str:
    """Gives a runner's new signing secret, if it got one. Only now can that be read."""
    actor.require_admin("set endpoints")
    if use not in Use.values:
        raise NotFound("There is no such kind of endpoint.")
    parts = allowed_addresses.parse_url(url.strip())
    if not 1 <= seconds <= MOST_SECONDS:
        raise Invalid(f"The time-out is from 1 to {MOST_SECONDS} seconds.")
    if (key := key.strip()) and not re.fullmatch(r"[!-~]{1,4000}", key):
        raise Invalid("An API key is one word of ASCII characters.")
    with locked(actor.workspace):
        known = selectors.endpoints(actor).filter(use=use).first()
        endpoint = known or Endpoint(workspace=actor.workspace, use=use)
        # A secret never follows an endpoint to another host, where it could be read.
        has_moved = urlsplit(endpoint.url)[:2] != parts[:2]
        secret = ""
        if use == Use.RUNNER:
            secret = key = signatures.new_secret() if has_moved or renew else ""
        else:
            endpoint.model = clean_name(model, "The model's name")
        if key or has_moved:
            endpoint.encrypted_secret = encrypt(key)
        endpoint.url, endpoint.seconds = parts._replace(fragment="").geturl(), seconds
        endpoint.save()
        events.ENDPOINT_SET.record(actor, actor.workspace_id, use=use, new_secret=bool(key))
    return secret


def remove_endpoint(actor: Actor, use: str) -> None:
    actor.require_admin("remove endpoints")
    with locked(actor.workspace):
        selectors.endpoint(actor, use).delete()
        events.ENDPOINT_REMOVED.record(actor, actor.workspace_id, use=use)


def try_endpoint(actor: Actor, use: str) -> float:
    """Make the kind of call that a check would, with no memory in it, and give the seconds."""
    actor.require_admin("try endpoints")
    with locked(actor.workspace):
        endpoint = selectors.endpoint(actor, use)
        events.ENDPOINT_TRIED.record(actor, actor.workspace_id, use=use)
    began = time.monotonic()
    try:
        if use in (Use.JUDGE, Use.REFLECTION):
            judge.read(endpoint, "rulebook", [{"op": "add", "new": "- Be polite."}])
        elif use == Use.SECOND_JUDGE:
            reading = Reading(effect="neutral", concern="none", risk="low", confidence=90)
            judge.rule(endpoint, [reading], actor.workspace.policy.judge_policy)
        else:
            runners.run(endpoint, "", "Say hello.", Scratch(), may_write=False)
    except CallFailed as failure:
        raise Conflict(failure.detail, code="endpoint-failed") from None
    return time.monotonic() - began
