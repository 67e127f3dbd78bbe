import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.text.detectors import credentials
from tests.text.samples import CREDENTIALS, KEY_HEADER, KEY_LINES, TOKEN, noise

FRAGMENTS = st.sampled_from(
    [*CREDENTIALS.values(), *KEY_LINES, "db://app:", "Zq81kfP0", "@db.acme.io", *'"\\\n é-a1,:']
)
MIXTURES = st.lists(FRAGMENTS, max_size=8).map("".join)


@pytest.mark.parametrize("label", CREDENTIALS)
def test_a_known_format_is_masked_whole(label):
    masked = credentials.mask(f"密钥{CREDENTIALS[label]}, then go.")
    assert masked == f"密钥[masked credential: {label}], then go."
    assert [span.label for span in credentials.masks_in(masked)] == [label]


@pytest.mark.parametrize("label", CREDENTIALS)
@pytest.mark.parametrize("before", ["", "\n", "é", '"'])
def test_masking_serialised_json_is_masking_its_strings(label, before):
    text = before + CREDENTIALS[label] + "\n"
    assert json.loads(credentials.mask(json.dumps([text]))) == [credentials.mask(text)]


@pytest.mark.parametrize(
    ("before", "secret", "after"),
    [
        ("postgres://app:", "hunter" + "2", "@db.acme.io/app"),
        ("redis://:", "a@" + noise(9), "@10.2.3.4:6379"),
        ("mysql://root:", noise(24), "@localhost"),
        ('AWS_SECRET_ACCESS_KEY="', noise(40), '"'),
    ],
)
def test_only_the_secret_part_is_found(before, secret, after):
    [span] = credentials.find(before + secret + after)
    assert span[:2] == (len(before), len(before + secret))


@pytest.mark.parametrize(
    "text",
    [
        "ghp_" + "x" * 36,
        "AKIA" + "X" * 16,
        "sk-ant-" + "api03-your-key-goes-right-here-please",
        "xoxb-" + "0000000000-0000000000-bot-token",
        "sk_test_" + noise(24),
        "postgres://user:password@localhost/db",
        "postgres://app:${DB_PASSWORD}@db.acme.io",
        "postgres://app:<password>@db.acme.io",
        "mongodb://admin:mySecretPassword123@cluster.acme.io",
        "postgresql://shop:shop_dev1@db:5432/shop",
        "https://acme.io:8443?from=ann@acme.io",
        f"{KEY_HEADER}\n...\n{KEY_LINES[-1]}",
        "password = os.environ['DB_PASSWORD1']",
        "api_key: YOUR_API_KEY_2",
        "token = settings.oauth2AccessToken",
    ],
)
def test_placeholders_are_not_even_guesses(text):
    assert credentials.find(text) == credentials.guesses(text) == []


@pytest.mark.parametrize(
    "text",
    [f'password = "{noise(12)}"', f"apiKey: {noise(32)}", f"Bearer {noise(40)}"],
)
def test_a_guess_is_not_masked(text):
    assert len(credentials.guesses(text)) == 1
    assert credentials.mask(text) == text


def test_what_is_certain_is_no_guess():
    text = f"token = {TOKEN}"
    assert credentials.guesses(text) == credentials.guesses(credentials.mask(text)) == []


@pytest.mark.parametrize(
    "text", [json.dumps(KEY_LINES), "\n> ".join(KEY_LINES), "\r\n".join(KEY_LINES[:3])]
)
def test_a_quoted_or_cut_key_loses_its_material(text):
    assert not any(line in credentials.mask(text) for line in KEY_LINES[1:3])


@given(MIXTURES)
def test_masking_twice_changes_nothing(text):
    masked = credentials.mask(text)
    assert credentials.mask(masked) == masked


@given(st.lists(MIXTURES, max_size=3), st.booleans())
def test_masked_json_keeps_its_shape(texts, ensure_ascii):
    masked = credentials.mask(json.dumps(texts, ensure_ascii=ensure_ascii))
    assert len(json.loads(masked)) == len(texts)
