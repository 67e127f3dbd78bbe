"""Documents, as a model may name them."""

import re

from mnemogate_client.clients import Client
from mnemogate_client.errors import MnemogateError, NotFound
from mnemogate_client.replies import Document

_NAME = re.compile(r"[a-z0-9-]{1,100}")


def document_name(name: str) -> str:
    """Never an id, by which a model could reach the core block of another subject."""
    if not _NAME.fullmatch(name):
        raise MnemogateError("A document's name is made of lower-case letters, digits and hyphens.")
    return name


def live_document(client: Client, name: str) -> Document | None:
    try:
        return client.document(document_name(name))
    except NotFound:
        return None
