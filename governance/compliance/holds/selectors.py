from django.db.models import QuerySet

from governance.compliance.models import Hold
from governance.compliance.people.selectors import require_officer
from memory.workspaces.actors import Actor


def holds_in_force(actor: Actor) -> QuerySet[Hold]:
    require_officer(actor)
    found = Hold.objects.filter(subject__workspace=actor.workspace, lifted_at=None)
    return found.select_related("subject").order_by("placed_at")
