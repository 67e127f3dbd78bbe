from django.db.models import QuerySet

from governance.compliance.models import Hold, SubjectRequest
from governance.compliance.people.selectors import require_officer
from memory.workspaces.actors import Actor


def holds_in_force(actor: Actor) -> QuerySet[Hold]:
    require_officer(actor)
    found = Hold.objects.filter(subject__workspace=actor.workspace, lifted_at=None)
    return found.select_related("subject").order_by("placed_at")


def erasures_held_back(hold: Hold) -> QuerySet[SubjectRequest]:
    """Other people's, which had to leave mentions of them in the held data."""
    requests = hold.subject.workspace.subject_requests
    return requests.filter(result__holds__icontains=hold.id).order_by("id")
