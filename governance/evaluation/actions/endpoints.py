import re
import time
from urllib.parse import urlsplit

from django.forms.models import model_to_dict
from django.utils.crypto import constant_time_compare

from governance.evaluation import events, runners, selectors
from governance.evaluation.actions.token_use import count_tokens
from governance.evaluation.chat import Chat, account_of
from governance.evaluation.judge import questions
from governance.evaluation.judge.brief import Brief
from governance.evaluation.models import MOST_SECONDS, USUAL_SECONDS, Endpoint, Use
from governance.evaluation.providers import COMPATIBLE, PROVIDERS
from governance.evaluation.scratch_memory import Scratch
from governance.verifiers.answers import Reading
from memory.clean_input import clean_name
from memory.errors import Conflict, Invalid, NotFound
from memory.formats.entries import Edit, EntryData, Kind, Op
from memory.web import allowed_addresses, signatures
from memory.web.encryption import encrypt
from memory.web.forms import beside
from memory.web.outbound import CallFailed
from memory.workspaces.actors import Actor
from memory.workspaces.locking import locked

_SAMPLE = Brief(kind=Kind.RULEBOOK, edits=[Edit(Op.ADD, None, EntryData("", "", "- Be polite."))])


def set_endpoint(
    actor: Actor,
    use: str,
    url: str,
    *,
    provider: str = COMPATIBLE,
    model: str = "",
    key: str = "",
    seconds: int = USUAL_SECONDS,
    renew: bool = False,
) -> str:
    """Gives the signing secret that was made for a runner, if one was. Only now can it be read.

    A runner's ``key`` is a signing secret of the caller's own.
    """
    actor.require_admin("set endpoints")
    if use not in Use.values:
        raise NotFound("There is no such kind of endpoint.")
    if provider not in PROVIDERS:
        raise Invalid("Choose one of the providers.")
    with beside("url"):
        if not (url := url.strip() or PROVIDERS[provider].url):
            hint = PROVIDERS[provider].hint * (use != Use.RUNNER)
            raise Invalid(f"Give the address. {hint}".strip())
        parts = allowed_addresses.parse_url(url)
    if not 1 <= seconds <= MOST_SECONDS:
        raise Invalid(f"The time-out is from 1 to {MOST_SECONDS} seconds.")
    with beside("key"):
        if (key := key.strip()) and not re.fullmatch(r"[!-~]{1,4000}", key):
            raise Invalid("An API key is one word of ASCII characters.")
    if use == Use.RUNNER:
        _check_runner(provider, model, key, renew=renew)
    elif renew:
        raise Invalid("Only a runner has a signing secret to renew.")
    with locked(actor.workspace):
        known = selectors.endpoints(actor).filter(use=use).first()
        endpoint = known or Endpoint(workspace=actor.workspace, use=use)
        # A secret never follows an endpoint to another host, where it could be read.
        has_moved = urlsplit(endpoint.url)[:2] != parts[:2]
        before, secret = model_to_dict(endpoint), ""
        if use == Use.RUNNER:
            if not key and (has_moved or renew):
                secret = key = signatures.new_secret()
        else:
            with beside("model"):
                endpoint.provider, endpoint.model = provider, clean_name(model, "The model's name")
            has_key = key or (endpoint.encrypted_secret and not has_moved)
            with beside("key"):
                if PROVIDERS[provider].needs_key and not has_key:
                    raise Invalid(f"{PROVIDERS[provider].label} needs an API key.")
        if has_moved or (key and not _holds(endpoint, key)):
            endpoint.encrypted_secret = encrypt(key)
        endpoint.url, endpoint.seconds = parts._replace(fragment="").geturl(), seconds
        if model_to_dict(endpoint) != before:
            endpoint.save()
            is_new = endpoint.encrypted_secret not in ("", before["encrypted_secret"])
            events.ENDPOINT_SET.record(actor, actor.workspace_id, use=use, new_secret=is_new)
    return secret


def _check_runner(provider: str, model: str, key: str, *, renew: bool) -> None:
    if provider or model:
        raise Invalid("A runner is your own agent, so it has no provider or model.")
    if key and renew:
        raise Invalid("Give a signing secret or have one made, not both.")
    if key and not re.fullmatch(r"whsec_[A-Za-z0-9+/]{43}=", key):
        raise Invalid(
            "A runner's signing secret is whsec_ and 32 random bytes in base64, as from: "
            "echo whsec_$(openssl rand -base64 32)"
        )


def _holds(endpoint: Endpoint, key: str) -> bool:
    try:
        return constant_time_compare(endpoint.secret, key)
    except CallFailed:
        return False


def remove_endpoint(actor: Actor, use: str) -> None:
    actor.require_admin("remove endpoints")
    with locked(actor.workspace):
        selectors.endpoint(actor, use).delete()
        events.ENDPOINT_REMOVED.record(actor, actor.workspace_id, use=use)


def try_endpoint(actor: Actor, use: str) -> float:
    """Make the kind of call that a check would, with no memory in it, and give the seconds."""
    actor.require_admin("try endpoints")
    with locked(actor.workspace):
        judge = selectors.judge_of(actor.workspace) if use == Use.JUDGE else None
        model = Chat(judge or selectors.endpoint(actor, use))
        events.ENDPOINT_TRIED.record(actor, actor.workspace_id, use=use)
    began = time.monotonic()
    try:
        if use in (Use.JUDGE, Use.REFLECTION):
            questions.read(model, _SAMPLE.messages()[0], _SAMPLE.edits)
        elif use == Use.SECOND_JUDGE:
            reading = Reading(effect="neutral", concern="none", risk="low", confidence=90)
            questions.rule(model, [reading], actor.workspace.policy.judge_policy)
        else:
            runners.run(model.endpoint, "", "Say hello.", Scratch(), may_write=False)
    except CallFailed as failure:
        raise Conflict(
            account_of(failure) + _advice(model.endpoint, failure), code="endpoint-failed"
        ) from None
    finally:
        if use in (Use.JUDGE, Use.SECOND_JUDGE):
            count_tokens(actor, model.tokens)
    return time.monotonic() - began


def _advice(endpoint: Endpoint, failure: CallFailed) -> str:
    if failure.status in (401, 403) and not endpoint.secret:
        return " No API key was sent. One is dropped whenever the address moves, so paste it again."
    if failure.status == 404 and endpoint.model:
        return " Check the model's name and the address, which usually ends in /v1."
    if failure.retryable and not failure.status:
        return " Is the server running at that host and port, and is http or https right?"
    return ""
