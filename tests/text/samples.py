"""Made-up credentials, built in parts so that no file holds a whole one."""

import base64
import random
import string

PLAIN = string.ascii_letters + string.digits


def noise(length, alphabet=PLAIN):
    return "".join(random.Random(length).choices(alphabet, k=length))


def _encoded(text):
    return base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")


KEY_HEADER = "-----BEGIN RSA " + "PRIVATE KEY-----"
KEY_LINES = [KEY_HEADER, noise(64), noise(63) + "/", "Zm9v==", KEY_HEADER.replace("BEGIN", "END")]
CREDENTIALS = {
    "mnemogate-key": "mgk_" + noise(42) + "-",
    "mnemogate-token": "mgt_" + noise(43),
    "aws-access-key": "AKIA" + "IOSFODNN7EXAMPLE",
    "github-token": "ghp_" + noise(36),
    "gitlab-token": "glpat-" + noise(20),
    "slack-token": "xoxb-" + "1234567890-1234567890123-" + noise(24),
    "stripe-key": "sk_live_" + noise(24),
    "openai-key": "sk-proj-" + noise(120),
    "anthropic-key": "sk-ant-" + "api03-" + noise(95),
    "google-api-key": "AIza" + noise(35),
    "hugging-face-token": "hf_" + noise(34, string.ascii_letters),
    "npm-token": "npm_" + noise(36),
    "pypi-token": "pypi-" + "AgEIcHlwaS5vcmc" + noise(70),
    "sendgrid-key": "SG." + noise(22) + "." + noise(43),
    "jwt": ".".join([_encoded('{"alg":"HS256"}'), _encoded('{"sub":"1"}'), noise(43)]),
    "private-key": "\n".join(KEY_LINES),
}
TOKEN = CREDENTIALS["github-token"]
