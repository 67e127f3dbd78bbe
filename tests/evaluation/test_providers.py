import json
import subprocess
import sys

import pytest

from governance.evaluation import runners
from governance.evaluation.actions import endpoints
from governance.evaluation.chat import ANSWER_TOKENS, REASONING_TOKENS, Chat, Unfit, account_of
from governance.evaluation.judge.questions import Review
from governance.evaluation.models import Endpoint
from governance.evaluation.providers import PROVIDERS
from governance.evaluation.scratch_memory import Scratch
from memory.errors import Invalid
from memory.web.encryption import encrypt
from memory.web.outbound import CallFailed
from tests.evaluation import providers
from tests.evaluation.providers import KEY, Says
from tests.evaluation.support import CALM

ANSWER = json.dumps(CALM)


@pytest.fixture(params=providers.ALL, ids=lambda each: each.__name__)
def provider(request):
    return request.param


@pytest.fixture
def model(provider, serve):
    def saying(says, key=KEY, **other):
        server = serve(provider(says))
        values = {"provider": provider.name, "model": provider.model, "seconds": 10} | other
        url = server.url + provider.base
        return Chat(Endpoint(url=url, encrypted_secret=encrypt(key), **values)), server.calls

    return saying


def read(chat):
    return chat.answer(Review, "Read it.", {})


def room_of(body):
    return next(body[name] for name in body if name.startswith("max_") and name.endswith("tokens"))


def test_every_provider_has_a_stand_in():
    assert {each.name for each in providers.ALL} == set(PROVIDERS)


def test_it_answers_and_its_tokens_are_counted(model, provider):
    chat, calls = model(lambda body: Says(ANSWER))
    assert read(chat) == Review(**CALM)
    assert chat.tokens == 100
    assert len(calls) == {providers.Azure: 2, providers.DeepSeek: 3}.get(provider, 1)


def test_a_model_that_thought_too_long_is_asked_again_with_room(model):
    chat, _ = model(
        lambda body: Says(ANSWER) if room_of(body) > ANSWER_TOKENS else Says("", "length")
    )
    assert read(chat) == Review(**CALM)


@pytest.mark.parametrize(
    ("says", "why"),
    [
        (Says(""), "empty"),
        (Says("", "length"), "cut off"),
        (Says(ANSWER, "length"), "cut off"),
        (Says(ANSWER, "refusal"), "refused"),
    ],
)
def test_an_empty_cut_off_or_refused_answer_is_none(model, says, why):
    chat, calls = model(lambda body: says)
    with pytest.raises(Unfit, match=why):
        runners.run(chat.endpoint, "", "Hello.", Scratch(), may_write=False)
    assert room_of(calls[-1].body) == REASONING_TOKENS
    with pytest.raises(Unfit, match=why):
        read(chat)


def test_a_tool_call_goes_back_with_its_signature(model):
    def says(body):
        return Says("Noted.") if "Saved." in json.dumps(body) else Says("Likes tea.", "tool")

    chat, _ = model(says)
    reply = runners.run(chat.endpoint, "", "I like tea.", Scratch(), may_write=True)
    assert (reply.output, [each.text for each in reply.writes]) == ("Noted.", ["Likes tea."])


def test_its_own_reason_is_kept_for_admins(model, provider):
    chat, _ = model(lambda body: Says(ANSWER), model=f"{provider.model}-typo")
    with pytest.raises(CallFailed) as failure:
        read(chat)
    assert "No such model" not in str(failure.value)
    assert account_of(failure.value).endswith("It said: No such model.")


def test_nothing_is_picked_up_from_the_environment(model, provider, monkeypatch, serve):
    other = serve(lambda call: 500)
    for maker in ("OPENAI", "ANTHROPIC", "AZURE_OPENAI", "GEMINI", "OPENROUTER", "OLLAMA"):
        for name in ("API_KEY", "AUTH_TOKEN", "ORG_ID", "PROJECT_ID"):
            monkeypatch.setenv(f"{maker}_{name}", "zanzibar")
        monkeypatch.setenv(f"{maker}_BASE_URL", other.url)
    monkeypatch.setenv("ALL_PROXY", other.url)
    monkeypatch.setattr(provider, "has_key", lambda *_: True)
    chat, calls = model(lambda body: Says(ANSWER), key="")
    read(chat)
    assert not other.calls
    for call in calls:
        assert "zanzibar" not in f"{call.headers}{call.raw}"
        assert not {"authorization", "x-api-key", "api-key"} & set(map(str.lower, call.headers))


def test_the_address_guard_holds(model, settings):
    chat, calls = model(lambda body: Says(ANSWER))
    settings.PRIVATE_ENDPOINTS = []
    with pytest.raises(CallFailed, match="MNEMOGATE_PRIVATE_ENDPOINTS"):
        read(chat)
    assert not calls


@pytest.mark.parametrize("provider", [providers.OpenRouter])
def test_an_error_that_comes_as_200_is_a_failure(model, provider, monkeypatch):
    error = {"error": {"code": 502, "message": "The provider is down."}}
    monkeypatch.setattr(provider, "reply", lambda *_: error)
    with pytest.raises(CallFailed):
        read(model(lambda body: Says(ANSWER))[0])


@pytest.mark.parametrize("provider", [providers.Anthropic])
def test_fixed_words_may_be_capitalised(model):
    chat, _ = model(lambda body: Says(json.dumps(CALM | {"risk": "Low"})))
    assert read(chat).risk == "low"


def test_a_provider_needs_only_a_model_and_a_key(world):
    with pytest.raises(Invalid, match="Anthropic needs an API key"):
        endpoints.set_endpoint(world.operator, "judge", "", provider="anthropic", model="m")
    endpoints.set_endpoint(world.operator, "judge", "", provider="anthropic", model="m", key=KEY)
    assert world.workspace.endpoints.get().host == "api.anthropic.com"


def test_the_library_is_loaded_only_to_call_a_model(tmp_path):
    script = (
        "import django, sys; django.setup(); import mnemogate.urls, governance.proposals.tasks;"
        "print([each for each in ('pydantic_ai', 'openai', 'anthropic') if each in sys.modules])"
    )
    env = {"DJANGO_SETTINGS_MODULE": "mnemogate.settings", "MNEMOGATE_DATA": str(tmp_path)}
    assert subprocess.check_output([sys.executable, "-c", script], env=env, text=True) == "[]\n"
