import logging

import pytest


@pytest.fixture
def outbox(settings, mailoutbox):
    settings.SENDS_MAIL = True
    return mailoutbox


@pytest.fixture(scope="session")
def issuer():
    """A real OpenID provider, on loopback."""
    from oidc_provider_mock import run_server_in_thread

    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
        with run_server_in_thread() as provider:
            yield f"http://localhost:{provider.server_port}"
