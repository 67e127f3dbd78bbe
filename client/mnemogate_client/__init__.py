"""A client for Mnemogate."""

from mnemogate_client._outbox import Dropped
from mnemogate_client.clients import AsyncClient, AsyncRun, Client, Run
from mnemogate_client.errors import (
    ApiError,
    Conflict,
    Forbidden,
    MnemogateError,
    NotFound,
    StillWaiting,
    TooMany,
    Unreachable,
)
from mnemogate_client.replies import Document, Item, Proposal, Record, Written

__all__ = [
    "ApiError",
    "AsyncClient",
    "AsyncRun",
    "Client",
    "Conflict",
    "Document",
    "Dropped",
    "Forbidden",
    "Item",
    "MnemogateError",
    "NotFound",
    "Proposal",
    "Record",
    "Run",
    "StillWaiting",
    "TooMany",
    "Unreachable",
    "Written",
]
