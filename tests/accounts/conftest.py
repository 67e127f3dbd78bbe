import logging
from importlib.metadata import version

import pytest
from packaging.version import Version

from tests.support.live import missing


@pytest.fixture
def outbox(settings, mailoutbox):
    settings.SENDS_MAIL = True
    return mailoutbox


@pytest.fixture(scope="session")
def issuer():
    """A real OpenID provider, on loopback."""
    if Version(version("oidc-provider-mock")) < Version("0.4") and Version(
        version("authlib")
    ) >= Version("1.7"):
        missing("authlib<1.7, since oidc-provider-mock 0.3 uses what later ones removed")
    from oidc_provider_mock import run_server_in_thread

    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
        with run_server_in_thread() as provider:
            yield f"http://localhost:{provider.server_port}"
