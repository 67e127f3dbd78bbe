"""Who may read the figures, and the thresholds that they are read against."""

from memory.documents import selectors as documents
from memory.documents.models import Document
from memory.errors import Forbidden
from memory.workspaces.actors import Actor
from memory.workspaces.policy import BrokenPolicy
from memory.workspaces.policy.drift import DriftRules


def measured_document(actor: Actor, reference: str) -> Document:
    """An agent that could read how it is measured could steer by that."""
    document = documents.document(actor, reference, with_retired=True)
    if actor.agent:
        raise Forbidden("Drift and effects on outcomes are for people. Use a person's token.")
    return document


def require_overview(actor: Actor) -> None:
    if not actor.sees_everything:
        raise Forbidden("This is for members who see the whole workspace.")


def rules_of(actor: Actor) -> DriftRules:
    """A broken policy shuts the gate. It must not silence the alarms as well."""
    try:
        return actor.workspace.policy
    except BrokenPolicy:
        return DriftRules()
