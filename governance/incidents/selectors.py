"""Reads of incidents. Whoever may read records may read these."""

from django.db.models import QuerySet

from governance.incidents import items
from governance.incidents.models import Incident, Status, Type
from governance.incidents.rules import State, rules_of
from memory.errors import Forbidden, NotFound
from memory.workspaces.actors import Actor


def incidents(actor: Actor) -> QuerySet[Incident]:
    if not actor.sees_everything:
        raise Forbidden("Only those who may read all of the workspace's records see incidents.")
    return actor.workspace.incidents.all()


def incident(actor: Actor, incident_id: str, *, lock: bool = False) -> Incident:
    found = incidents(actor).filter(id=incident_id) if actor.sees_everything else None
    if found is not None and lock:
        found = found.select_for_update(no_key=True)
    if found is None or (one := found.first()) is None:
        raise NotFound("There is no such incident.")
    return one


def fresh(actor: Actor, incident_id: str) -> Incident:
    """With its items as they are now."""
    found = incident(actor, incident_id)
    items.refresh(found)
    return found


def waiting(actor: Actor) -> set[str]:
    """The ids of those that are not yet contained, or that have a rule to decide on."""
    found = incidents(actor)
    with_rules = found.filter(status=Status.CONTAINED, items__type=Type.ENTRY).distinct()
    return {
        *found.filter(status=Status.OPEN).values_list("id", flat=True),
        *(e.id for e in with_rules if any(rule.state == State.AWAITING for rule in rules_of(e))),
    }
