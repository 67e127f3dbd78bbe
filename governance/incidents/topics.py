from collections.abc import Iterable

from django.urls import reverse

from governance.incidents import selectors
from governance.notifications.topics import Line, Topic, digest_lines
from memory.workspaces.actors import Actor

CONTAINED = Topic("incident.contained", "An incident was contained")
LIFTED = Topic("incident.lifted", "An incident was lifted")


@digest_lines
def _waiting_incidents(actor: Actor) -> Iterable[Line]:
    if actor.reviews_everything and (count := len(selectors.waiting(actor))):
        link = reverse("memory-incidents", args=[actor.workspace.slug])
        yield Line(f"Incidents that wait for a decision: {count}.", link)
